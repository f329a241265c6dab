//! Pages, and the sharing of an answer's room among its parts.

use std::fmt::Display;

use itertools::Itertools;

use super::{RESERVE, State, Text};
use crate::answer::line::{Line, Link};
use crate::answer::page::Page;

impl Text {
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
            let (lines, last, length) = (self.lines.len(), self.lines.last().cloned(), self.length);
            write(self, item);
            if self.state != State::Open {
                if written > 0 {
                    // The item may have added to the last line.
                    self.lines.truncate(lines.saturating_sub(1));
                    self.lines.extend(last);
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

    /// For a first look at what would fill any budget: takes at most three fifths of the whole.
    pub fn briefly(&mut self, write: impl FnOnce(&mut Self)) {
        if self.room() > self.brief { self.within(self.brief, write) } else { write(self) }
    }

    /// For the answers of other tools as parts of one, which leave out their asides.
    pub fn tersely(&mut self, write: impl FnOnce(&mut Self)) {
        let was_terse = std::mem::replace(&mut self.is_terse, true);
        write(self);
        self.is_terse = was_terse;
    }

    pub fn is_terse(&self) -> bool {
        self.is_terse
    }

    /// What only a reader who called this very tool is likely to want.
    pub fn aside(&mut self, write: impl FnOnce(&mut Self)) {
        if !self.is_terse {
            write(self);
        }
    }

    /// Writes every part. Short ones keep their whole length, and the long ones split what is left.
    pub fn shared<T>(&mut self, parts: &[T], write: impl Fn(&mut Self, &T)) {
        let need = |part| {
            let Self { depth, brief, form, is_terse, .. } = *self;
            let stock = self.stock.clone();
            let mut trial =
                Self { depth, brief, form, is_terse, stock, ..Self::new(self.room() + RESERVE) };
            write(&mut trial, part);
            if trial.state == State::Open { trial.length + 1 } else { usize::MAX }
        };
        let needs: Vec<usize> = parts.iter().map(need).collect();
        for (position, part) in parts.iter().enumerate() {
            // A part may use all that the later ones have no claim to, and passes on what it leaves.
            let fair = largest_share(&needs[position..], self.room().saturating_sub(RESERVE));
            let claimed: usize = needs[position + 1..].iter().map(|need| fair.min(*need)).sum();
            // One that fits whole is not confined, as it may keep fractions of its room free.
            let claimed = if needs[position] <= fair { 0 } else { claimed };
            self.within(self.room() - claimed, |out| write(out, part));
        }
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
    use magesnap_format::records::place::Place;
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
