//! The values of PHP's string and number literals.

use magesnap_format::records::php::Expression;

use super::syntax::{Kind, Node};

/// A part of a string literal.
pub enum Piece<'t> {
    Text(String),
    Interpolated(Node<'t>),
}

/// The parts of a string literal of any kind, of which there is at least one.
pub fn pieces(string: Node<'_>) -> Vec<Piece<'_>> {
    if string.is(Kind::SingleQuoted) {
        return vec![Piece::Text(unescape_single(unquoted(string.text())))];
    }
    let Some((body, mut start, end)) = content(string) else {
        return vec![Piece::Text(String::new())];
    };
    let closing = string.child(Kind::HeredocEnd).map(|tag| string.source(end..tag.bytes().end));
    let margin = closing
        .and_then(|text| text.rsplit('\n').next())
        .map(|line| format!("\n{}", &line[..line.len() - line.trim_start().len()]));
    let text = |start, end, is_first: bool| {
        let mut raw = string.source(start..end).to_owned();
        if let Some(margin) = &margin {
            raw = raw.replace(margin, "\n");
            if is_first && let Some((_, rest)) = raw.split_once('\n') {
                raw = rest.to_owned();
            }
        }
        Piece::Text(if string.is(Kind::Nowdoc) { raw } else { unescape_double(&raw) })
    };
    let mut pieces = Vec::new();
    for part in body.children().filter(|part| !part.is(Kind::StringText)) {
        let bytes = part.bytes();
        let braces = usize::from(string.source(start..bytes.start).ends_with('{'));
        pieces.push(text(start, bytes.start - braces, pieces.is_empty()));
        pieces.push(Piece::Interpolated(part));
        start = bytes.end + braces;
    }
    pieces.push(text(start, end, pieces.is_empty()));
    pieces
}

/// The node that holds the parts of a string, and where they start and end.
fn content(string: Node<'_>) -> Option<(Node<'_>, usize, usize)> {
    if string.is(Kind::DoubleQuoted) {
        let end = string.bytes().end.checked_sub(1)?;
        return Some((string, end.checked_sub(unquoted(string.text()).len())?, end));
    }
    let body = string.child(Kind::HeredocBody)?;
    let opening = string.bytes().start + string.text().find('\n')?;
    Some((body, opening, body.bytes().end))
}

fn unquoted(literal: &str) -> &str {
    let literal = literal.trim_start_matches(['b', 'B']);
    literal.get(1..literal.len().saturating_sub(1)).unwrap_or_default()
}

fn unescape_single(raw: &str) -> String {
    unescape(raw, |rest| {
        rest.starts_with(['\\', '\'']).then(|| (char::from(rest.as_bytes()[0]), 1))
    })
}

fn unescape_double(raw: &str) -> String {
    let code = |digits: &str, radix: u32, most: usize| {
        let length = digits.chars().take(most).take_while(|c| c.is_digit(radix)).count();
        Some((char::from_u32(u32::from_str_radix(&digits[..length], radix).ok()?)?, length))
    };
    unescape(raw, |rest| match rest.chars().next()? {
        'n' => Some(('\n', 1)),
        'r' => Some(('\r', 1)),
        't' => Some(('\t', 1)),
        'v' => Some(('\x0b', 1)),
        'e' => Some(('\x1b', 1)),
        'f' => Some(('\x0c', 1)),
        same @ ('\\' | '$' | '"') => Some((same, 1)),
        '0'..='7' => code(rest, 8, 3),
        'x' => code(&rest[1..], 16, 2).map(|(c, length)| (c, length + 1)),
        _ => code(rest.strip_prefix("u{")?, 16, 6).map(|(c, length)| (c, length + 3)),
    })
}

/// `escape` reads what follows a backslash, and gives the character and the bytes that it took.
fn unescape(mut raw: &str, escape: impl Fn(&str) -> Option<(char, usize)>) -> String {
    let mut text = String::with_capacity(raw.len());
    while let Some((before, rest)) = raw.split_once('\\') {
        let (character, length) = escape(rest).unwrap_or(('\\', 0));
        text.push_str(before);
        text.push(character);
        raw = rest.get(length..).unwrap_or_default();
    }
    text + raw
}

pub fn number(literal: &str) -> Option<Expression> {
    let digits = literal.replace('_', "").to_ascii_lowercase();
    let (radix, rest) = match digits.as_bytes() {
        [b'0', b'x', ..] => (16, &digits[2..]),
        [b'0', b'b', ..] => (2, &digits[2..]),
        [b'0', b'o', ..] => (8, &digits[2..]),
        [b'0', ..] => (8, digits.as_str()),
        _ => (10, digits.as_str()),
    };
    let integer = i64::from_str_radix(rest, radix).map(Expression::Int);
    integer.ok().or_else(|| digits.parse().ok().map(Expression::Float))
}
