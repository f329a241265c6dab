//! References under headings, such as the writers and the readers of a table.

use std::ops::Range;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use itertools::Itertools;
use magesnap_format::records::php::short_name;
use serde::{Serialize, Serializer};

use super::{Answer, Paging, Reference, Render, Text, is_stock, labelled, off_tag};
use magesnap_analysis::{Result, Shop};

/// Text is bounded by its budget instead.
const DEFAULT_JSON_LIMIT: usize = 100;
const LISTED_STOCK: usize = 6;

/// What a reference does. An answer lists the groups in the order of their `rank`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Group {
    rank: u8,
    /// The `role` in JSON.
    pub role: &'static str,
    heading: &'static str,
    /// How many rows in Magento's own code a first look lists. The others are counted.
    listed_stock: usize,
}

impl Group {
    pub const fn new(rank: u8, role: &'static str, heading: &'static str) -> Self {
        Self { rank, role, heading, listed_stock: LISTED_STOCK }
    }

    /// For a group that matters more than most, or less.
    pub const fn listing(self, listed_stock: usize) -> Self {
        Self { listed_stock, ..self }
    }
}

/// As JSON it is one page. As text the first page shows some of every group.
pub struct Groups {
    all: Vec<(Group, Reference)>,
    paging: Paging,
    /// Whether a first look leaves out the places that the answer has cited above it.
    pub is_supplement: bool,
}

impl Groups {
    /// Drops repeats, and marks the references of modules that are off, which come last in a group.
    pub fn new(
        shop: &Shop<'_>,
        all: Vec<(impl Into<Group>, Reference)>,
        paging: Paging,
    ) -> Result<Self> {
        let all = all.into_iter().map(|(group, reference)| (group.into(), reference));
        let modules = shop.snapshot.components()?.modules();
        let off: foldhash::HashSet<_> =
            modules.filter(|it| !it.enabled).map(|it| &it.name).collect();
        let mut all = Vec::from_iter(IndexSet::<_, RandomState>::from_iter(all));
        for (_, reference) in &mut all {
            reference.module_off = reference.module.as_ref().is_some_and(|it| off.contains(it));
        }
        all.sort_by_key(|(group, reference)| (*group, reference.module_off));
        Ok(Self { all, paging, is_supplement: false })
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn count(&self, group: impl Into<Group>) -> usize {
        let group = group.into();
        self.all.iter().filter(|(own, _)| *own == group).count()
    }

    /// `rows` of one group, as far as they fit. The group goes on at `after`, if at all.
    fn write_rows(&self, rows: &[usize], after: usize, out: &mut Text) {
        let group = self.all[rows[0]].0;
        let stock = rows.iter().filter(|row| is_stock(&self.all[**row].1.place));
        let mut left = stock.skip(group.listed_stock).copied().collect_vec();
        // One row takes no more room than its count.
        if self.paging.is_given() || left.len() == 1 {
            left.clear();
        }
        let listed = rows.iter().copied().filter(|row| left.binary_search(row).is_err());
        let listed = listed.collect_vec();
        let heading = format!("{} ({})", group.heading, self.count(group));
        if listed.is_empty() {
            return out.close_at(heading, rows[0]);
        }
        out.heading(format_args!("{heading}:"));
        out.nested(|out| {
            let written = out.while_room(&listed, |out, row| self.all[*row].1.write(out));
            left.extend(&listed[written..]);
            left.extend((after..self.all.len()).take_while(|row| self.all[*row].0 == group));
            if let Some(next) = left.iter().min() {
                out.close_at(format_args!("... {} more", left.len()), *next);
            }
        });
    }

    /// Without a limit, a later page ends with its group.
    fn page_rows(&self) -> Range<usize> {
        let total = self.all.len();
        let start = self.paging.offset.unwrap_or(0).min(total);
        let in_group = self.all[start..].chunk_by(|a, b| a.0 == b.0).next().map_or(0, <[_]>::len);
        let length = self.paging.limit.unwrap_or(if start > 0 { in_group } else { total });
        start..start.saturating_add(length).min(total)
    }
}

impl Answer for Groups {
    fn render(&self, out: &mut Text) {
        let (total, Range { start, end }) = (self.all.len(), self.page_rows());
        let skips_cited = self.is_supplement && !self.paging.is_given();
        let is_new = |row: &usize| !skips_cited || !out.has_cited(&self.all[*row].1.place);
        let rows = (start..end).filter(is_new).collect_vec();
        let parts = rows.chunk_by(|a, b| self.all[*a].0 == self.all[*b].0).collect_vec();
        let write =
            |out: &mut Text| out.shared(&parts, |out, rows| self.write_rows(rows, end, out));
        if start > 0 && start == total {
            out.line(format_args!("Nothing at this offset; there are {total} in all."));
        } else if self.paging.is_given() {
            write(out);
        } else if skips_cited && parts.is_empty() {
            if out.ends_with_heading() {
                out.line("Only at the places above.");
            }
        } else {
            out.briefly(write);
        }
        // A group that the limit cuts has said so itself.
        if end < total && (parts.is_empty() || self.all[end - 1].0 != self.all[end].0) {
            out.close_at(format_args!("... {} more in other groups", total - end), end);
        }
    }
}

impl Serialize for Groups {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Row<'a> {
            role: &'static str,
            #[serde(flatten)]
            reference: &'a Reference,
        }
        let rows = self.all.iter().map(|(group, reference)| Row { role: group.role, reference });
        self.paging.page(rows, DEFAULT_JSON_LIMIT).serialize(serializer)
    }
}

impl Render for Reference {
    /// The path tells the namespace, so the class is short.
    fn write(&self, out: &mut Text) {
        let symbol = self.symbol.as_deref().map(|symbol| format!("{}: ", short_name(symbol)));
        // A constant is the usual way to name a thing, and a pattern is a doubt.
        let through = labelled(", by ", self.through.as_deref().filter(|it| !it.contains("::")));
        let (symbol, off) = (symbol.unwrap_or_default(), off_tag(self.module_off));
        out.fact(format_args!("{symbol}{}{through}{off}", self.usage), &self.place);
    }
}
