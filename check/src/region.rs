//! Spans as lines and columns, which is how reports give them.

use std::ops::Range;

use magesnap_format::records::place::Span;
use serde::Serialize;

/// It does not hold the character at `end`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Region {
    pub start: Position,
    pub end: Position,
}

/// Both count from 1, and a column is one Unicode code point.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A text whose lines are counted from 1.
pub(crate) struct Lines<'a> {
    pub(crate) text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { text, starts: Vec::from_iter([0].into_iter().chain(later)) }
    }

    /// The bytes of `count` lines.
    pub(crate) fn range(&self, first: usize, count: usize) -> Range<usize> {
        let start = |line: usize| self.starts.get(line - 1).copied().unwrap_or(self.text.len());
        start(first.max(1))..start(first.max(1) + count)
    }

    pub(crate) fn line_at(&self, offset: u32) -> usize {
        self.starts.partition_point(|start| *start <= offset as usize)
    }

    /// The line without the white space at its ends, unless that is all of it.
    pub(crate) fn trimmed(&self, line: usize) -> Option<Span> {
        let range = self.range(line, 1);
        let rest = self.text[range.clone()].trim_start();
        let start = range.end - rest.len();
        (!rest.is_empty()).then(|| Span::from(start..start + rest.trim_end().len()))
    }

    pub(crate) fn region(&self, span: Span) -> Option<Region> {
        let position = |offset: u32| {
            let line = self.line_at(offset);
            let before = self.text.get(self.starts[line - 1]..offset as usize)?;
            Some(Position { line, column: before.chars().count() + 1 })
        };
        Some(Region { start: position(span.start)?, end: position(span.end)? })
    }

    /// Where `name` first stands whole, but for a leading backslash.
    pub(crate) fn find(&self, name: &str, within: Range<usize>) -> Option<Span> {
        let is_part = |c: char| c.is_alphanumeric() || c == '_' || c == '\\';
        let found = self.text.get(within.clone())?.match_indices(name);
        let mut found = found.map(|(at, _)| within.start + at..within.start + at + name.len());
        let whole = found.find(|it| {
            !self.text[..it.start].trim_end_matches('\\').ends_with(is_part)
                && !self.text[it.end..].starts_with(is_part)
        });
        whole.map(Span::from)
    }
}
