//! Where a fact was read.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use minicbor::{Decode, Encode};
use serde::Serialize;

/// A line of a file. Answers cite it as `file:line`, and flatten it into their JSON.
#[derive(Debug, Clone, Default, Encode, Decode, Serialize)]
pub struct Place {
    /// Relative to the shop's root, with `/`.
    #[n(0)]
    pub file: String,
    /// Counted from 1. A whole file is cited by its first line.
    #[n(1)]
    pub line: u32,
    /// The very name or value, where that is known. In a tag of several lines it may lie below
    /// `line`. Places that are cited alike are equal, whatever their spans.
    #[n(2)]
    #[serde(skip)]
    pub span: Option<Span>,
}

impl Place {
    pub fn new(file: impl Into<String>, line: u32) -> Self {
        Self { file: file.into(), line, span: None }
    }

    pub fn with_span(self, span: Option<Span>) -> Self {
        Self { span, ..self }
    }

    fn cited(&self) -> (&str, u32) {
        (&self.file, self.line)
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.cited() == other.cited()
    }
}

impl Eq for Place {}

impl PartialOrd for Place {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Place {
    fn cmp(&self, other: &Self) -> Ordering {
        self.cited().cmp(&other.cited())
    }
}

impl Hash for Place {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.cited().hash(state);
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Bytes of a file's stored text, without the one at `end`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub struct Span {
    #[n(0)]
    pub start: u32,
    #[n(1)]
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Its part of the file's text.
    pub fn text(self, file: &str) -> &str {
        file.get(self.range()).unwrap_or_default()
    }

    /// Whether a cursor at `offset` is in it or at either end.
    pub fn touches(self, offset: u32) -> bool {
        (self.start..=self.end).contains(&offset)
    }

    /// The same bytes, of a text that starts at `offset` in its file.
    pub fn moved_by(self, offset: u32) -> Self {
        Self { start: self.start.saturating_add(offset), end: self.end.saturating_add(offset) }
    }
}

impl From<Range<usize>> for Span {
    fn from(bytes: Range<usize>) -> Self {
        Self { start: bytes.start as u32, end: bytes.end as u32 }
    }
}

/// A run of lines, counted from 1, with both ends included.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Encode, Decode)]
pub struct Lines {
    #[n(0)]
    pub start: u32,
    #[n(1)]
    pub end: u32,
}

impl Lines {
    pub fn contains(self, line: u32) -> bool {
        (self.start..=self.end).contains(&line)
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.start == self.end {
            write!(f, "{}", self.start)
        } else {
            write!(f, "{}-{}", self.start, self.end)
        }
    }
}
