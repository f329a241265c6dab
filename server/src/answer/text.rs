//! An answer's lines, within a budget of characters. The terminal and the page each render them.

use std::fmt::Display;

use indexmap::IndexSet;
use itertools::Itertools;
use magesnap_format::records::place::Place;

use super::line::{Line, Link, Style};
use super::page::Page;

/// Kept free for the line that says what was left out.
const RESERVE: usize = 110;
const MAX_LINE_CHARS: usize = 1000;

/// Takes lines until its budget is spent, and then says that the rest was cut.
pub struct Text {
    lines: Vec<Line>,
    /// In characters, as the budget is.
    length: usize,
    budget: usize,
    state: State,
    depth: usize,
    cited: IndexSet<String>,
    /// The position in `cited` of the file that `@ line N` would mean.
    last_cited: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    /// A line did not fit.
    Full,
    /// And the reader has been told.
    Closed,
}

impl Text {
    pub fn new(budget: usize) -> Self {
        Self {
            lines: Vec::new(),
            length: 0,
            budget,
            state: State::Open,
            depth: 0,
            cited: IndexSet::new(),
            last_cited: None,
        }
    }

    pub fn line(&mut self, line: impl Display) {
        if self.state == State::Open {
            self.write(Line::new(line));
        }
    }

    pub fn write(&mut self, mut line: Line) {
        if self.state != State::Open {
            return;
        }
        line.indent += 2 * self.depth;
        let chars = MAX_LINE_CHARS.saturating_sub(line.indent);
        if !self.push(line.clipped(chars), self.room()) {
            self.state = State::Full;
        }
    }

    /// One fact with its place. The file is left out when it is that of the fact before.
    pub fn fact(&mut self, fact: impl Display, place: &Place) {
        // The place must survive the clipping of the line.
        let line = Line::new(fact).clipped(MAX_LINE_CHARS * 2 / 3);
        if self.last_cited.is_some_and(|last| self.cited[last] == place.file) {
            self.write(line.at_label(format_args!("line {}", place.line), place));
        } else {
            self.write(line.at(place));
            self.cite(&place.file);
        }
    }

    /// A line of a file, as its number, `separator` and `code`.
    pub fn code(&mut self, place: Place, separator: char, code: impl Display) {
        let number = format!("{}{separator}", place.line);
        self.write(Line::default().styled(Style::Code).link(number, Link::Place(place)).then(code));
    }

    /// A fact if it has a place, and otherwise a plain line.
    pub fn fact_or_line(&mut self, fact: impl Display, place: Option<&Place>) {
        match place {
            Some(place) => self.fact(fact, place),
            None => self.line(fact),
        }
    }

    /// A line that opens a part which can be read alone, so the next fact names its file.
    pub fn heading(&mut self, heading: impl Display) {
        self.write(Line::new(heading).styled(Style::Heading));
        self.last_cited = None;
    }

    /// The heading of one of several answers.
    pub fn title(&mut self, title: impl Display) {
        self.write(Line::new(title).styled(Style::Title));
        self.last_cited = None;
    }

    /// Notes that the answer rests on a file which it names in some other way than by a fact.
    pub fn cite(&mut self, file: &str) {
        if self.state == State::Open {
            self.last_cited = Some(self.cited.insert_full(file.to_owned()).0);
        }
    }

    /// What `write` adds is indented one step.
    pub fn nested(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    /// As many whole results as fit, and then how to get the rest.
    pub fn page<T>(&mut self, page: &Page<T>, write: impl FnMut(&mut Self, &T)) {
        let next = page.offset.saturating_add(self.while_room(&page.results, write));
        if next < page.total {
            self.close_at(format_args!("... {} more of {}", page.total - next, page.total), next);
        } else if page.results.is_empty() && page.total > 0 {
            self.line(format_args!("Nothing at this offset; there are {} in all.", page.total));
        }
    }

    /// Says how to get the rest of a page whose results were all written in some other way.
    /// If some were cut, the next offset would skip them, so the note on the cut stands instead.
    pub fn close_page<T>(&mut self, page: &Page<T>) {
        let next = page.offset.saturating_add(page.results.len());
        if next < page.total && self.state == State::Open {
            self.close_at(format_args!("... {} more", page.total - next), next);
        }
    }

    /// Writes whole items while they fit, and gives their number. The first may be cut.
    pub fn while_room<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) -> usize {
        if self.state != State::Open {
            return 0;
        }
        for (written, item) in items.iter().enumerate() {
            let (lines, length) = (self.lines.len(), self.length);
            write(self, item);
            if self.state != State::Open {
                if written > 0 {
                    self.lines.truncate(lines);
                    self.length = length;
                    self.state = State::Full;
                    self.last_cited = None;
                }
                return written.max(1);
            }
        }
        items.len()
    }

    /// A line that says what was left out. There is room for one even when the text is full.
    pub fn close(&mut self, note: impl Display) {
        self.close_with(Line::new(note));
    }

    /// The same, and the offset at which the rest starts.
    pub fn close_at(&mut self, note: impl Display, offset: usize) {
        let line = Line::new(note).then("; pass ");
        self.close_with(line.link(format_args!("offset={offset}"), Link::Offset(offset)));
    }

    fn close_with(&mut self, line: Line) {
        self.write(line.clone());
        if self.state == State::Full {
            let room = self.budget.saturating_sub(self.length);
            self.push(line.clipped(room.saturating_sub(1)), room);
            self.state = State::Closed;
        }
    }

    /// Lets `write` use at most `budget` characters, so that what follows keeps its room.
    pub fn within(&mut self, budget: usize, write: impl FnOnce(&mut Self)) {
        if self.state != State::Open {
            return;
        }
        let whole = self.budget;
        self.budget = self.length + budget.min(self.room());
        write(self);
        self.note_cut();
        (self.budget, self.state) = (whole, State::Open);
    }

    /// Writes every part. Short ones keep their whole length, and the long ones split what is left.
    pub fn shared<T>(&mut self, parts: &[T], write: impl Fn(&mut Self, &T)) {
        let need = |part| {
            let mut trial = Self { depth: self.depth, ..Self::new(self.room() + RESERVE) };
            write(&mut trial, part);
            if trial.state == State::Open { trial.length + 1 } else { usize::MAX }
        };
        let needs: Vec<usize> = parts.iter().map(need).collect();
        for (position, part) in parts.iter().enumerate() {
            // A part may use all that the later ones have no claim to, and passes on what it leaves.
            let fair = largest_share(&needs[position..], self.room().saturating_sub(RESERVE));
            let claimed: usize = needs[position + 1..].iter().map(|need| fair.min(*need)).sum();
            self.within(self.room() - claimed, |out| write(out, part));
        }
    }

    /// The characters that are left.
    pub fn room(&self) -> usize {
        self.budget.saturating_sub(self.length + RESERVE)
    }

    /// The text, and the files that it cites.
    pub fn finish(mut self) -> (String, IndexSet<String>) {
        self.note_cut();
        (self.lines.iter().join("\n").trim_end().to_owned(), self.cited)
    }

    pub fn into_lines(mut self) -> Vec<Line> {
        self.note_cut();
        self.lines
    }

    fn note_cut(&mut self) {
        if self.state == State::Full {
            self.close("... cut for length; ask a narrower question, or pass format=json");
        }
    }

    /// Adds the line if it fits in `room` with its line break.
    fn push(&mut self, line: Line, room: usize) -> bool {
        let length = line.to_string().chars().count() + 1;
        if length <= room {
            self.lines.push(line);
            self.length += length;
        }
        length <= room
    }
}

/// The most that one of `needs` may take, if none is to get less than a larger one.
fn largest_share(needs: &[usize], mut room: usize) -> usize {
    let mut share = 0;
    for (rank, need) in needs.iter().sorted().enumerate() {
        share = (room / (needs.len() - rank)).min(*need);
        room -= share;
    }
    share
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_page_ends_with_a_whole_item_and_the_next_offset() {
        let page = Page { total: 90, offset: 10, results: Vec::from_iter(10..50) };
        let mut out = Text::new(RESERVE + 50);
        out.page(&page, |out, n| {
            out.fact(format_args!("item {n}"), &Place::new("a.xml", *n));
            out.nested(|out| out.line("x\ny"));
        });
        let expected = "item 10 @ a.xml:10\n  x y\nitem 11 @ line 11\n  x y\n... 78 more of 90; pass offset=12";
        assert_eq!(out.finish().0, expected);
    }

    #[test]
    fn a_page_that_was_cut_gives_no_offset_past_the_cut() {
        let page = Page { total: 90, offset: 0, results: Vec::from_iter(0..50) };
        let mut out = Text::new(RESERVE + 10);
        out.lines(&page.results);
        out.close_page(&page);
        assert!(out.finish().0.contains("4\n... cut for length"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn text_never_passes_its_budget(budget in 0..2000usize, share in 0..900usize, lines in prop::collection::vec(".{0,200}", 0..20)) {
            let mut out = Text::new(budget);
            for _ in 0..4 {
                out.within(share, |out| out.page(&Page::whole(lines.clone()), |out, line| out.line(line)));
            }
            out.lines(lines);
            prop_assert!(out.finish().0.chars().count() <= budget);
        }
    }
}
