//! Trees as indented text: each place is short, and what does not fit is folded away.

use std::collections::BTreeMap;
use std::fmt::Display;

use indexmap::IndexSet;
use magesnap_analysis::layout::MergedArgument;
use magesnap_format::records::layout::ArgumentKind;
use magesnap_format::records::place::Place;

use crate::answer::{Line, Link, Text, clip};

/// Room for the count after a folded row.
const FOLD_MARK: usize = 12;
const MAX_ROW_CHARS: usize = 400;

/// Numbered files, so that a place can be written `#3:54`.
#[derive(Default, Clone)]
pub struct Legend(IndexSet<String>);

impl Legend {
    pub fn new<'a>(files: impl IntoIterator<Item = &'a String>) -> Self {
        Self(files.into_iter().cloned().collect())
    }

    /// `line` with the place at its end.
    pub fn cite(&mut self, line: Line, place: &Place) -> Line {
        let number = self.0.insert_full(place.file.clone()).0 + 1;
        line.then(" ").link(format_args!("#{number}:{}", place.line), Link::Numbered(place.clone()))
    }

    /// A row that reads `words @ #3:54`.
    pub fn fact(&mut self, words: impl Display, place: &Place) -> Line {
        self.cite(Line::default().then(words).then(" @"), place)
    }

    pub fn has(&self, file: &str) -> bool {
        self.0.contains(file)
    }

    /// The files after the first `merged` get a heading of their own, unless that is 0.
    pub fn write(&self, merged: usize, out: &mut Text) {
        for (position, file) in self.0.iter().enumerate() {
            if position == merged && merged > 0 {
                out.line("Also cited:");
            }
            out.line(format_args!("#{} {file}", position + 1));
            out.cite(file);
        }
    }

    pub fn size(&self) -> usize {
        self.0.iter().map(|file| file.len() + 6).sum()
    }
}

/// Rows in the order of a walk.
#[derive(Default)]
pub struct Outline(Vec<Row>);

struct Row {
    depth: usize,
    line: Line,
}

impl Outline {
    pub fn push(&mut self, depth: usize, words: impl Display) {
        self.push_line(depth, Line::default().then(words));
    }

    pub fn push_line(&mut self, depth: usize, line: Line) {
        self.0.push(Row { depth, line: line.clipped(MAX_ROW_CHARS) });
    }

    pub fn push_arguments(&mut self, depth: usize, all: &[MergedArgument], legend: &mut Legend) {
        for mut argument in all {
            // An array of one item shares that item's line.
            let mut name = argument.name.clone();
            while let [only] = &argument.items[..] {
                name += &format!("/{}", only.name);
                argument = only;
            }
            let MergedArgument { kind, value, place, overridden, items, .. } = argument;
            if !items.is_empty() {
                self.push(depth, format!("{name}:"));
                self.push_arguments(depth + 1, items, legend);
                continue;
            }
            let mut row = match kind {
                ArgumentKind::String | ArgumentKind::Boolean | ArgumentKind::Number => {
                    legend.fact(format_args!("{name} = {}", clip(value, 200)), place)
                }
                _ => legend.fact(format_args!("{name} = {kind} {value}"), place),
            };
            if let Some(it) = overridden.last() {
                row = legend.cite(row.then(format_args!("; was {} @", it.what)), &it.place);
            }
            self.push_line(depth, row);
        }
    }

    pub fn size(&self) -> usize {
        self.0.iter().map(Row::size).sum()
    }

    /// Writes what fits in `room`, the upper levels first, and tells whether any is folded away.
    pub fn write(&self, room: usize, out: &mut Text) -> bool {
        let parents = self.parents();
        let is_shown = self.shown(&parents, room);
        let mut folded = vec![0; self.0.len()];
        for row in (0..self.0.len()).rev().filter(|&row| !is_shown[row]) {
            if let Some(parent) = parents[row] {
                folded[parent] += folded[row] + 1;
            }
        }
        for (row, Row { depth, line }) in
            self.0.iter().enumerate().filter(|(row, _)| is_shown[*row])
        {
            let mark = if folded[row] > 0 { format!(" [+{}]", folded[row]) } else { String::new() };
            let mut line = line.clone().then(mark);
            line.indent = *depth;
            out.write(line);
        }
        is_shown.contains(&false)
    }

    fn parents(&self) -> Vec<Option<usize>> {
        let (mut parents, mut above) = (Vec::new(), Vec::<usize>::new());
        for (row, Row { depth, .. }) in self.0.iter().enumerate() {
            above.retain(|&earlier| self.0[earlier].depth < *depth);
            parents.push(above.last().copied());
            above.push(row);
        }
        parents
    }

    /// The children of a row are shown all or not at all.
    fn shown(&self, parents: &[Option<usize>], mut room: usize) -> Vec<bool> {
        if self.size() <= room {
            return vec![true; self.0.len()];
        }
        let mut families: BTreeMap<(usize, Option<usize>), Vec<usize>> = BTreeMap::new();
        for (row, parent) in parents.iter().enumerate() {
            families.entry((self.0[row].depth, *parent)).or_default().push(row);
        }
        let has_children = |row: usize| parents.get(row + 1) == Some(&Some(row));
        let mut is_shown = vec![false; self.0.len()];
        for ((_, parent), rows) in families {
            let cost =
                |&row: &usize| self.0[row].size() + FOLD_MARK * usize::from(has_children(row));
            let cost = rows.iter().map(cost).sum::<usize>().saturating_sub(FOLD_MARK);
            if parent.is_none_or(|parent| is_shown[parent] && cost <= room) {
                room = room.saturating_sub(cost);
                rows.into_iter().for_each(|row| is_shown[row] = true);
            }
        }
        is_shown
    }
}

impl Row {
    fn size(&self) -> usize {
        self.depth + self.line.to_string().len() + 1
    }
}
