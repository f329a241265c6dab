//! Where a fact was read.

use std::fmt;

use minicbor::{Decode, Encode};
use serde::Serialize;

/// A line of a file. Answers cite it as `file:line`, and flatten it into their JSON.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode, Serialize,
)]
pub struct Place {
    /// Relative to the shop's root, with `/`.
    #[n(0)]
    pub file: String,
    /// Counted from 1. A whole file is cited by its first line.
    #[n(1)]
    pub line: u32,
}

impl Place {
    pub fn new(file: impl Into<String>, line: u32) -> Self {
        Self { file: file.into(), line }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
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
