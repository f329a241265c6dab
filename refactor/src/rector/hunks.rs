//! A change in the pieces that an editor offers one by one.

use magesnap_analysis::edit::Edit;
use magesnap_format::records::place::{Lines, Span};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};

use super::guard::Change;
use super::parameters::RenamedParameter;
use crate::{Checkout, Result};

/// Changes with no more than twice as many lines between them are one hunk.
const CONTEXT: usize = 3;

/// A hunk of a unified diff, without the unchanged lines around it.
pub struct Hunk {
    /// In the text as it was. Where lines are only added, it is the line after them.
    pub lines: Lines,
    pub text: String,
    span: Span,
    renamed: Vec<RenamedParameter>,
}

impl Hunk {
    /// Its own, and those that take the arguments of its parameters along.
    pub fn edits(&self, checkout: Checkout<'_>, path: &str) -> Result<Vec<Edit>> {
        let (file, text) = (path.to_owned(), self.text.clone());
        let mut edits = vec![Edit::Replace { file, span: self.span, text }];
        for renamed in &self.renamed {
            edits.extend(renamed.edits(checkout)?);
        }
        Ok(edits)
    }
}

impl Change {
    pub fn hunks(&self) -> Vec<Hunk> {
        let texts = [&self.before, &self.after].map(|bytes| String::from_utf8_lossy(bytes));
        let [before, after] = texts
            .each_ref()
            .map(|text| Vec::from_iter(text.trim_start_matches('\u{feff}').split_inclusive('\n')));
        let offset = |line: usize| before[..line].iter().map(|it| it.len() as u32).sum::<u32>();
        let hunk = |group: &Vec<DiffOp>| {
            let mut changed = group.iter().filter(|it| it.tag() != DiffTag::Equal);
            let first = changed.next()?;
            let last = changed.next_back().unwrap_or(first);
            let (start, end) = (first.old_range().start, last.old_range().end);
            let lines = Lines { start: start as u32 + 1, end: end.max(start + 1) as u32 };
            let renamed = self.renamed.iter().filter(|it| lines.contains(it.line));
            Some(Hunk {
                lines,
                text: after[first.new_range().start..last.new_range().end].concat(),
                span: Span { start: offset(start), end: offset(end) },
                renamed: renamed.cloned().collect(),
            })
        };
        let changes = capture_diff_slices(Algorithm::Myers, &before, &after);
        group_diff_ops(changes, CONTEXT).iter().filter_map(hunk).collect()
    }
}
