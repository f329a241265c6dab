//! Lays a file's hunks over its text in the snapshot, which may be from before or after them.

use super::unified::{FileDiff, Hunk, Sign};

/// A line that is added or removed, other than a comment or a blank one.
pub struct Edit<'a> {
    pub sign: Sign,
    pub text: &'a str,
    /// Its line in the snapshot, or the line before the gap where it goes.
    pub line: u32,
    /// Whether the snapshot has the line itself.
    pub is_held: bool,
}

pub struct Edits<'a> {
    pub all: Vec<Edit<'a>>,
    /// Whether the snapshot has every hunk, as it was before or as it is after.
    pub fit: bool,
    pub is_applied: bool,
}

impl<'a> Edits<'a> {
    pub fn new(diff: &FileDiff<'a>, text: &str) -> Self {
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        let mut edits = Self { all: Vec::new(), fit: true, is_applied: true };
        for hunk in &diff.hunks {
            // The shorter side may be only context, which both versions have.
            let sides = [(Sign::Removed, hunk.old_start), (Sign::Added, hunk.new_start)];
            let found =
                sides.into_iter().filter_map(|(held, start)| find(hunk, held, start, &lines));
            let found = found.max_by_key(|side| side.length);
            edits.fit &= found.is_some();
            let Side { held, start, .. } =
                found.unwrap_or(Side { held: Sign::Removed, start: hunk.old_start, length: 0 });
            edits.is_applied &= held == Sign::Added;
            let mut line = start.saturating_sub(1);
            for &(sign, text) in &hunk.lines {
                line = line.saturating_add((sign == held || sign == Sign::Kept).into());
                if sign != Sign::Kept && !is_remark(text.trim()) {
                    let line = line.clamp(1, lines.len().max(1) as u32);
                    edits.all.push(Edit { sign, text, line, is_held: sign == held });
                }
            }
        }
        edits
    }
}

struct Side {
    /// The sign of the changed lines that it has.
    held: Sign,
    start: u32,
    length: usize,
}

/// Where one side of a hunk is in `lines`, as near to `start` as it can be.
fn find(hunk: &Hunk<'_>, held: Sign, start: u32, lines: &[&str]) -> Option<Side> {
    let own = hunk.lines.iter().filter(|(sign, _)| [held, Sign::Kept].contains(sign));
    let own: Vec<&str> = own.map(|(_, text)| text.trim()).collect();
    if own.is_empty() {
        return Some(Side { held, start: start.saturating_add(1), length: 0 });
    }
    let starts = (1_u32..).zip(lines.windows(own.len())).filter(|(_, window)| *window == own);
    let start = starts.map(|(at, _)| at).min_by_key(|at| at.abs_diff(start))?;
    Some(Side { held, start, length: own.len() })
}

fn is_remark(line: &str) -> bool {
    let is_xml_comment = line.starts_with("<!--") && line.ends_with("-->");
    let opens_comment = ["//", "/*", "* ", "*/"].iter().any(|mark| line.starts_with(mark));
    line.is_empty() || line == "*" || opens_comment || is_xml_comment
}
