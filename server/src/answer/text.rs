//! Text within a budget of characters.

use std::fmt::Display;

use indexmap::IndexSet;
use itertools::Itertools;
use magesnap_format::records::place::Place;

use super::{Page, clip};

/// Kept free for the line that says what was left out.
const RESERVE: usize = 110;
const LONGEST_LINE: usize = 1000;

/// Takes lines until its budget is spent, and then says that the rest was cut.
pub struct Text {
    buffer: String,
    /// In characters, as the budget is.
    length: usize,
    budget: usize,
    state: State,
    depth: usize,
    cited: IndexSet<String>,
    /// The position in `cited` of the file that `@ line N` would mean.
    last_cited: Option<usize>,
    repeats_files: bool,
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
            buffer: String::new(),
            length: 0,
            budget,
            state: State::Open,
            depth: 0,
            cited: IndexSet::new(),
            last_cited: None,
            repeats_files: false,
        }
    }

    /// Gives each fact its whole place, for a reader that turns places into links.
    pub fn repeating_files(self) -> Self {
        Self { repeats_files: true, ..self }
    }

    /// One line. Line breaks and other controls in it become spaces, so that the shop's text
    /// cannot pose as lines of the answer.
    pub fn line(&mut self, line: impl Display) {
        if self.state != State::Open {
            return;
        }
        let line = format!("{:indent$}{line}", "", indent = 2 * self.depth);
        let line =
            clip(line.trim_end(), LONGEST_LINE).replace(|c: char| c.is_control() && c != '\t', " ");
        if line.chars().count() < self.room() {
            self.push(&line);
        } else {
            self.state = State::Full;
        }
    }

    /// One fact with its place. The file is left out when it is that of the fact before.
    pub fn fact(&mut self, fact: impl Display, place: &Place) {
        let fact = fact.to_string();
        // The place must survive the clipping of the line.
        let fact = clip(&fact, LONGEST_LINE * 2 / 3);
        if !self.repeats_files && self.last_cited.is_some_and(|last| self.cited[last] == place.file)
        {
            self.line(format_args!("{fact} @ line {}", place.line));
        } else {
            self.line(format_args!("{fact} @ {place}"));
            self.cite(&place.file);
        }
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
        self.line(heading);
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
            self.close(format_args!(
                "... {} more of {}; pass offset={next}",
                page.total - next,
                page.total
            ));
        } else if page.results.is_empty() && page.total > 0 {
            self.line(format_args!("Nothing at this offset; there are {} in all.", page.total));
        }
    }

    /// Says how to get the rest of a page whose results were all written in some other way.
    /// If some were cut, the next offset would skip them, so the note on the cut stands instead.
    pub fn close_page<T>(&mut self, page: &Page<T>) {
        let next = page.offset.saturating_add(page.results.len());
        if next < page.total && self.state == State::Open {
            self.close(format_args!("... {} more; pass offset={next}", page.total - next));
        }
    }

    /// Writes whole items while they fit, and gives their number. The first may be cut.
    pub fn while_room<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) -> usize {
        if self.state != State::Open {
            return 0;
        }
        for (written, item) in items.iter().enumerate() {
            let (bytes, length) = (self.buffer.len(), self.length);
            write(self, item);
            if self.state != State::Open {
                if written > 0 {
                    self.buffer.truncate(bytes);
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
        self.line(&note);
        if self.state == State::Full {
            let room = self.budget.saturating_sub(self.length + 1);
            if room > 0 {
                self.push(&clip(&note.to_string(), room));
            }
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
        self.buffer.truncate(self.buffer.trim_end().len());
        (self.buffer, self.cited)
    }

    fn note_cut(&mut self) {
        if self.state == State::Full {
            self.close("... cut for length; ask a narrower question, or pass format=json");
        }
    }

    fn push(&mut self, line: &str) {
        self.buffer.push_str(line);
        self.buffer.push('\n');
        self.length += line.chars().count() + 1;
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
