//! What the readers of several languages do with plain text.

use std::ops::Range;

use magesnap_format::records::place::Span;
use regex::Regex;

/// Finds the lines of offsets.
pub struct LineIndex {
    breaks: Vec<usize>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        Self { breaks: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    /// Counted from 1.
    pub fn line(&self, offset: usize) -> u32 {
        self.breaks.partition_point(|&at| at < offset) as u32 + 1
    }
}

/// Where `part` lies in `text`, if it is a slice of it.
pub fn span_in(text: &str, part: &str) -> Option<Span> {
    let start = part.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    (start + part.len() <= text.len()).then(|| Span::from(start..start + part.len()))
}

/// Ends a text of more than `most` bytes there, with `…`.
pub fn clipped(mut text: String, most: usize) -> String {
    if text.len() > most {
        text.truncate(text.floor_char_boundary(most));
        text.push('…');
    }
    text
}

/// The line of one offset, counted from 1.
pub fn line_at(text: &str, offset: usize) -> u32 {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() as u32 + 1
}

/// The text with a star for each byte in `ranges`, but for line breaks.
pub fn starred(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for range in ranges.into_iter().filter(|range| !range.is_empty()) {
        let end = range.end;
        bytes[range]
            .iter_mut()
            .filter(|byte| !b"\r\n".contains(byte))
            .for_each(|byte| *byte = b'*');
        // A star before a slash would end a comment.
        if bytes[end - 1..].starts_with(b"*/") {
            bytes[end - 1] = b'_';
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// For a pattern that is written in this crate, and never for input.
pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// The value of what stands between the quotes of a string in JavaScript.
pub fn unescape(written: &str) -> String {
    let (mut text, mut rest) = (String::new(), written);
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let mut chars = after.chars();
        let escaped = chars.next();
        rest = chars.as_str();
        match escaped {
            Some('n') => text.push('\n'),
            Some('r') => text.push('\r'),
            Some('t') => text.push('\t'),
            Some('\r' | '\n') | None => {}
            Some(kind @ ('u' | 'x')) => {
                let length = if kind == 'u' { 4 } else { 2 };
                let braced = rest.strip_prefix('{').and_then(|inner| inner.split_once('}'));
                let (digits, after) =
                    braced.or_else(|| rest.split_at_checked(length)).unwrap_or((rest, ""));
                let code = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
                text.push(code.unwrap_or(char::REPLACEMENT_CHARACTER));
                rest = after;
            }
            Some(other) => text.push(other),
        }
    }
    text + rest
}
