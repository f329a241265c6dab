//! Finds a hunk in a text, as it was before or as it is after, and turns the one into the other.

use std::ops::Range;

use crate::patch::unified::{Hunk, Sign};

/// How many lines of context `patch` gives up at each end of a hunk.
pub const MAX_FUZZ: usize = 2;

/// A line, with the number that it has in the snapshot, or of the place where it would be.
#[derive(Clone)]
pub struct Row {
    line: u32,
    text: String,
}

pub fn rows(text: &str) -> Vec<Row> {
    (1..).zip(text.lines()).map(|(line, text)| Row { line, text: plain(text).into() }).collect()
}

fn plain(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim_end()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

pub struct Found<'h> {
    pub side: Side,
    pub fuzz: usize,
    /// The hunk's lines, without the context that was given up.
    lines: &'h [(Sign, &'h str)],
    rows: Range<usize>,
    /// From where the hunk says that it is.
    distance: usize,
}

/// The side of the hunk that the text has, with as little fuzz as it takes.
pub fn locate<'h>(hunk: &'h Hunk<'_>, rows: &[Row]) -> Option<Found<'h>> {
    (0..=MAX_FUZZ).find_map(|fuzz| {
        match [Side::Before, Side::After].map(|side| find(hunk, side, fuzz, rows)) {
            // At a file's ends the shorter side can be a part of the longer.
            [Some(a), Some(b)] if a.rows.start <= b.rows.end && b.rows.start <= a.rows.end => {
                Some(if a.rows.len() > b.rows.len() { a } else { b })
            }
            [Some(a), Some(b)] => Some(if a.distance < b.distance { a } else { b }),
            [a, b] => a.or(b),
        }
    })
}

fn find<'h>(hunk: &'h Hunk<'_>, side: Side, fuzz: usize, rows: &[Row]) -> Option<Found<'h>> {
    let is_context = |line: &&(Sign, &str)| line.0 == Sign::Kept;
    let leading = hunk.lines.iter().take(fuzz).take_while(is_context).count();
    let trailing = hunk.lines.iter().rev().take(fuzz).take_while(is_context).count();
    let lines = hunk.lines.get(leading..hunk.lines.len() - trailing)?;
    let own = lines.iter().filter(|(sign, _)| side.has(*sign));
    let own = Vec::from_iter(own.map(|(_, text)| plain(text)));
    let stated = if side == Side::Before { hunk.old_start } else { hunk.new_start } as usize;
    let found = |start: usize, distance| Found {
        side,
        fuzz,
        lines,
        rows: start..start + own.len(),
        distance,
    };
    if own.is_empty() {
        // Line 0 stands for a file that is not there.
        let fits = fuzz == 0 && stated <= rows.len() && (stated > 0 || rows.is_empty());
        return fits.then(|| found(stated, usize::MAX));
    }
    // A brace and a blank line are anywhere, and so do not prove that lines were removed.
    let has_words = own.iter().any(|line| line.contains(char::is_alphanumeric));
    if side == Side::After && fuzz > 0 && !has_words {
        return None;
    }
    let windows = rows.windows(own.len()).enumerate();
    let fitting = windows.filter(|(_, rows)| rows.iter().map(|row| &row.text).eq(&own));
    let fitting = fitting.map(|(start, _)| found(start, (start + 1).abs_diff(stated + leading)));
    fitting.min_by_key(|it| it.distance)
}

impl Side {
    fn has(self, sign: Sign) -> bool {
        sign != if self == Self::Before { Sign::Added } else { Sign::Removed }
    }
}

impl Found<'_> {
    /// Puts the other side in its place. Gives the snapshot's line of each that goes, or where
    /// lines only come, of the one below them.
    pub fn turn(self, rows: &mut Vec<Row>) -> Vec<u32> {
        let line_at = |row: usize| rows.get(row).or(rows.last()).map_or(1, |row| row.line);
        let (mut next, mut other, mut changed) = (self.rows.start, Vec::new(), Vec::new());
        for run in self.lines.chunk_by(|a, b| (a.0 == Sign::Kept) == (b.0 == Sign::Kept)) {
            let (is_kept, held) =
                (run[0].0 == Sign::Kept, run.iter().filter(|it| self.side.has(it.0)).count());
            let coming = run.iter().filter(|it| is_kept || !self.side.has(it.0));
            for (position, (_, text)) in coming.enumerate() {
                let line = line_at(next + if is_kept { position } else { 0 });
                other.push(Row { line, text: plain(text).to_owned() });
            }
            changed.extend((next..next + held.max(1)).filter(|_| !is_kept).map(line_at));
            next += held;
        }
        rows.splice(self.rows, other);
        changed
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::patch::unified;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        /// Each line is in the old text, in the new one or in both.
        #[test]
        fn a_text_is_known_as_its_side_and_turned_into_the_other(lines in prop::collection::vec(0..8, 0..40), context in 1..4usize) {
            let text = |without| lines.iter().enumerate().filter(|it| *it.1 != without).map(|it| format!("line {}\n", it.0)).collect::<String>();
            let (old, new) = (text(0), text(1));
            let diff = similar::TextDiff::from_lines(&old, &new).unified_diff().context_radius(context).header("a/x", "b/x").to_string();
            for (side, from, to) in [(Side::Before, &old, &new), (Side::After, &new, &old)] {
                let mut turned = rows(from);
                for hunk in unified::read(&diff).iter().flat_map(|file| &file.hunks) {
                    let found = locate(hunk, &turned).unwrap();
                    prop_assert_eq!((found.side, found.fuzz), (side, 0));
                    found.turn(&mut turned);
                }
                prop_assert!(turned.iter().map(|row| &row.text).eq(to.lines()));
            }
        }
    }
}
