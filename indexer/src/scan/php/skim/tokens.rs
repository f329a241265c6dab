//! Splits PHP into rough tokens, which is many times faster than parsing it.

use memchr::memmem;

#[derive(Debug, Clone, Copy)]
pub struct Token<'t> {
    /// A name, a variable, a string with its quotes, `->`, `::` or one other character.
    pub text: &'t str,
    pub start: usize,
    pub line: u32,
}

impl Token<'_> {
    pub fn is_name(self) -> bool {
        self.text.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '\\')
    }
}

/// The tokens, without spaces, comments and HTML.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let (mut tokens, mut start, mut line) = (Vec::new(), 0, 1);
    let mut next = (past(bytes, b"<?"), false);
    loop {
        let (length, is_token) = next;
        let end = bytes.len().min(start + length);
        if is_token && let Some(text) = text.get(start..end) {
            tokens.push(Token { text, start, line });
        }
        line += bytes[start..end].iter().filter(|byte| **byte == b'\n').count() as u32;
        start = end;
        if start == bytes.len() {
            return tokens;
        }
        next = measure(&bytes[start..]);
    }
}

/// The length of what `rest` starts with, and whether that is a token.
fn measure(rest: &[u8]) -> (usize, bool) {
    match rest {
        [b'?', b'>', ..] => (past(rest, b"<?"), false),
        [b'/', b'*', inner @ ..] => (2 + past(inner, b"*/"), false),
        [b'#', b'[', ..] | [b'-', b'>', ..] | [b':', b':', ..] => (2, true),
        [b'#', ..] | [b'/', b'/', ..] => {
            let line = &rest[..past(rest, b"\n")];
            (memmem::find(line, b"?>").unwrap_or(line.len()), false)
        }
        [b'<', b'<', b'<', inner @ ..] => (3 + heredoc(inner), true),
        [quote @ (b'\'' | b'"' | b'`'), inner @ ..] => (1 + quoted(inner, *quote), true),
        [first, inner @ ..] if *first == b'$' || is_word(first) => (1 + run(inner, is_word), true),
        [first, ..] if first.is_ascii_whitespace() => (run(rest, u8::is_ascii_whitespace), false),
        _ => (1, true),
    }
}

fn quoted(inner: &[u8], quote: u8) -> usize {
    let mut length = 0;
    while let Some(found) = inner.get(length..).and_then(|rest| memchr::memchr2(quote, b'\\', rest))
    {
        if inner[length + found] == quote {
            return length + found + 1;
        }
        length += found + 2;
    }
    inner.len()
}

fn heredoc(inner: &[u8]) -> usize {
    let label = &inner[run(inner, |byte| b" \t'\"".contains(byte))..];
    let label = &label[..run(label, is_word)];
    let mut ends = memchr::memchr_iter(b'\n', inner).filter_map(|newline| {
        let line = &inner[newline + 1..];
        let after = line[run(line, |byte| b" \t".contains(byte))..].strip_prefix(label)?;
        (!after.first().is_some_and(is_word)).then(|| inner.len() - after.len())
    });
    ends.next().unwrap_or(inner.len())
}

fn past(bytes: &[u8], end: &[u8]) -> usize {
    memmem::find(bytes, end).map_or(bytes.len(), |found| found + end.len())
}

fn run(bytes: &[u8], belongs: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().take_while(|byte| belongs(byte)).count()
}

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\\' | 0x80..)
}
