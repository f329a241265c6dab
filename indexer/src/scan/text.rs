//! What the readers of several languages do with plain text.

use regex::Regex;

/// Finds the lines of offsets.
pub struct LineIndex {
    breaks: Vec<usize>,
}

impl LineIndex {
    pub fn of(text: &str) -> Self {
        Self { breaks: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    /// Counted from 1.
    pub fn line(&self, offset: usize) -> u32 {
        self.breaks.partition_point(|&at| at < offset) as u32 + 1
    }
}

/// Ends a text of more than `most` bytes there, with `…`.
pub fn clipped(mut text: String, most: usize) -> String {
    if text.len() > most {
        text.truncate(text.floor_char_boundary(most));
        text.push('…');
    }
    text
}

/// For a pattern that is written in this crate, and never for input.
pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}
