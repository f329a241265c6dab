//! Tells comments and messages from code, in any language.
//!
//! This is a guess from quotes and comment marks, not a parse: a wrong one only changes the weight
//! of a few words.

use std::ops::Range;

use magesnap_format::records::file::Language;
use magesnap_format::search::postings::Field;

/// A licence stands this near to the start of a file.
const HEADER_BYTES: usize = 200;
/// Bounds the search for a closing quote, which one very long line would make quadratic.
const LONGEST_MESSAGE: usize = 1000;

/// Gives each part of `text` to `visit`, in order, but for the licence.
pub fn zones<'a>(text: &'a str, language: Language, visit: &mut dyn FnMut(Field, &'a str)) {
    let find = match language {
        Language::Csv => return visit(Field::Messages, text),
        Language::Markdown => return visit(Field::Comments, text),
        Language::Json | Language::Text => return visit(Field::Code, text),
        Language::Xml | Language::Xsd | Language::Html | Language::Template => next_in_markup,
        Language::Php | Language::JavaScript | Language::Style | Language::GraphQl => next_in_code,
        Language::Source => next_in_source,
    };
    let mut done = 0;
    while let Some((field, range)) = find(text, done) {
        visit(Field::Code, &text[done..range.start]);
        match field {
            Field::Comments => visit_comment(&text[range.clone()], range.start, visit),
            _ => visit(field, &text[range.clone()]),
        }
        done = range.end;
    }
    visit(Field::Code, &text[done..]);
}

fn visit_comment<'a>(comment: &'a str, start: usize, visit: &mut dyn FnMut(Field, &'a str)) {
    let is_legal = |line: &str| line.contains("opyright") || line.contains("icense");
    for line in comment.lines().filter(|line| start > HEADER_BYTES || !is_legal(line)) {
        let is_tag = line.trim_start_matches([' ', '\t', '/', '*']).starts_with('@');
        visit(if is_tag { Field::Code } else { Field::Comments }, line);
    }
}

/// The next comment or message at or after `at`.
fn next_in_code(text: &str, mut at: usize) -> Option<(Field, Range<usize>)> {
    let bytes = text.as_bytes();
    loop {
        at += memchr::memchr3(b'/', b'\'', b'"', &bytes[at..])?;
        match bytes[at..] {
            [b'/', b'*', ..] => return Some((Field::Comments, at..end_of(text, at, "*/"))),
            [b'/', b'/', ..] => return Some((Field::Comments, at..end_of(text, at, "\n"))),
            [b'/', ..] => at += 1,
            _ => match quoted(text, at) {
                Some(inner) if is_message(inner) => {
                    return Some((Field::Messages, at..at + inner.len() + 2));
                }
                Some(inner) => at += inner.len() + 2,
                None => at += 1,
            },
        }
    }
}

/// As [`next_in_code`], with the comments of Python and Ruby too.
fn next_in_source(text: &str, mut at: usize) -> Option<(Field, Range<usize>)> {
    loop {
        at += text.as_bytes()[at..].iter().position(|byte| b"/#'\"".contains(byte))?;
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => return Some((Field::Comments, at..end_of(text, at, "*/"))),
            [b'/', b'/', ..] | [b'#', b' ', ..] => {
                return Some((Field::Comments, at..end_of(text, at, "\n")));
            }
            [b'"', b'"', b'"', ..] => {
                return Some((Field::Comments, at..end_of(text, at + 3, "\"\"\"")));
            }
            [b'/' | b'#', ..] => at += 1,
            _ => match quoted(text, at) {
                Some(inner) if is_message(inner) => {
                    return Some((Field::Messages, at..at + inner.len() + 2));
                }
                inner => at += inner.map_or(1, |inner| inner.len() + 2),
            },
        }
    }
}

/// As [`next_in_code`]. Quotes nest in attributes, so one that opens no message is stepped into.
fn next_in_markup(text: &str, mut at: usize) -> Option<(Field, Range<usize>)> {
    let bytes = text.as_bytes();
    loop {
        match *bytes.get(at..).filter(|rest| !rest.is_empty())? {
            // Knockout keeps bindings in comments.
            [b'<', b'!', b'-', b'-', ..] if !text[at + 4..].trim_start().starts_with("ko ") => {
                return Some((Field::Comments, at..end_of(text, at, "-->")));
            }
            [b'/', b'*', b'*', b' ' | b'\r' | b'\n', ..] => {
                return Some((Field::Comments, at..end_of(text, at, "*/")));
            }
            [b'\'' | b'"', b'A'..=b'Z' | b'%', ..] => {
                if let Some(inner) = quoted(text, at).filter(|inner| is_message(inner)) {
                    return Some((Field::Messages, at..at + inner.len() + 2));
                }
            }
            [b'>' | b'[', b'A'..=b'Z', ..] => {
                let length = memchr::memchr3(b'<', b'>', b'[', &bytes[at + 1..]);
                let range = at + 1..length.map_or(text.len(), |length| at + 1 + length);
                if is_message(&text[range.clone()]) {
                    return Some((Field::Messages, range));
                }
            }
            _ => {}
        }
        at += 1;
    }
}

/// The position after the next `mark`, or the end of the text.
fn end_of(text: &str, start: usize, mark: &str) -> usize {
    text[start..].find(mark).map_or(text.len(), |found| start + found + mark.len())
}

/// What the quote at `start` encloses, if it closes on the same line.
fn quoted(text: &str, start: usize) -> Option<&str> {
    let bytes = text.as_bytes();
    let mut at = start + 1;
    while at - start < LONGEST_MESSAGE {
        match *bytes.get(at)? {
            b'\n' => return None,
            b'\\' => at += 2,
            byte if byte == bytes[start] => return Some(&text[start + 1..at]),
            _ => at += 1,
        }
    }
    None
}

/// A sentence or a label, as opposed to a key, a class name or a list of CSS classes.
fn is_message(text: &str) -> bool {
    let capital = text.starts_with(|letter: char| letter.is_uppercase() || letter == '%');
    match text.bytes().filter(|byte| *byte == b' ').count() {
        0 => capital && text.chars().skip(1).all(char::is_lowercase),
        1 | 2 => capital,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use magesnap_models::words::words;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn words_in(field: Field, text: &str, language: Language) -> String {
        let mut found = Vec::new();
        zones(text, language, &mut |zone, text| {
            found.extend(words(text).filter(|_| zone == field).map(str::to_owned));
        });
        found.join(" ")
    }

    #[test]
    fn php_has_comments_and_messages() {
        let php = "/** Copyright Acme */\n/**\n * Wraps gifts.\n * @api\n */\n\
                   go('*/*/edit', __('It\\'s too big')); // Never late.";
        assert_eq!(words_in(Field::Comments, php, Language::Php), "Wraps gifts Never late");
        assert_eq!(words_in(Field::Messages, php, Language::Php), "It s too big");
        assert_eq!(words_in(Field::Code, php, Language::Php), "api go edit");
    }

    #[test]
    fn markup_has_labels_inside_attributes_and_elements() {
        let html = r#"<!-- Note --><!-- ko if: on --><a class="big red" title="<?= __('Add') ?>">Gift wrap</a>"#;
        assert_eq!(words_in(Field::Comments, html, Language::Template), "Note");
        assert_eq!(words_in(Field::Messages, html, Language::Template), "Add Gift wrap");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn zones_lose_no_text(text in r#"([/*'"\\<>\[ \nAé]|<!--|-->|/\*\* ){0,40}"#) {
            for language in Language::ALL {
                let mut joined = String::new();
                zones(&text, *language, &mut |_, text| joined.push_str(text));
                prop_assert_eq!(joined.replace('\n', ""), text.replace('\n', ""));
            }
        }
    }
}
