//! A phrase or a message reduced to its words, so that the two can be compared.
//!
//! Case, punctuation, markup and spacing all change between the code and the screen, or when a
//! person copies the text. Only the words and their order count.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// Stands for a placeholder.
const GAP: char = '\0';

/// Placeholders of `__()`, `sprintf`, validators and script templates; then tags and entities.
static MARKS: LazyLock<Regex> = LazyLock::new(|| {
    let placeholder = r"%[0-9]+\$[sd]|%[0-9]*\.[0-9]+f|%[0-9]+|%[A-Za-z_][A-Za-z0-9_]*%?|\$?\{\{? *[A-Za-z0-9_.$]+ *\}\}?|<%.*?%>";
    Regex::new(&format!("({placeholder})|</?[A-Za-z][^<>]*>|&#?[A-Za-z0-9]+;"))
        .expect("the pattern is valid")
});

/// Words in lower case and gaps, with one space wherever anything else stood, and at both ends.
#[derive(Debug, PartialEq)]
pub struct Pattern(String);

/// Where a pattern's words lie in a message.
pub struct Alignment {
    pub spans: Vec<Range<usize>>,
    /// Whether the pattern accounts for both ends of the message.
    pub is_whole: bool,
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        let mut pattern = Self(String::with_capacity(text.len() + 2) + " ");
        let mut start = 0;
        if text.contains(['%', '{', '<', '&']) {
            for mark in MARKS.captures_iter(text) {
                let whole = mark.get_match();
                pattern.push_words(&text[start..whole.start()]);
                match mark.get(1) {
                    Some(_) => pattern.0.push(GAP),
                    None => pattern.push_words(" "),
                }
                start = whole.end();
            }
        }
        pattern.push_words(&text[start..]);
        pattern.push_words(" ");
        pattern
    }

    fn push_words(&mut self, text: &str) {
        for c in text.chars() {
            if c.is_ascii_alphanumeric() {
                self.0.push(c.to_ascii_lowercase());
            } else if c.is_alphanumeric() {
                self.0.extend(c.to_lowercase());
            } else if !self.0.ends_with(' ') {
                self.0.push(' ');
            }
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split([' ', GAP]).filter(|word| !word.is_empty())
    }

    /// The bytes that its words take, with the spaces between them.
    pub fn weight(&self) -> usize {
        self.0.split(GAP).map(|piece| piece.trim().len()).sum()
    }

    /// Finds all of its words in `message`, in order, with anything in its gaps.
    pub fn align(&self, message: &Self) -> Option<Alignment> {
        let text = message.as_str();
        let (mut spans, mut from) = (Vec::new(), 0);
        for piece in self.0.split(GAP).filter(|piece| !piece.trim().is_empty()) {
            // `contains` is far cheaper than `find`, and nearly every pattern fails here.
            let start = from + text[from..].contains(piece).then(|| text[from..].find(piece))??;
            // Two pieces share a space where the value between them is empty.
            from = start + piece.trim_end().len();
            spans.push(from - piece.trim().len()..from);
        }
        let inner = self.0.trim();
        let last = self.0.rsplit(GAP).next().unwrap_or_default();
        let is_whole =
            (inner.starts_with(GAP) || spans.first()?.start == 1) && text.ends_with(last);
        (!spans.is_empty()).then_some(Alignment { spans, is_whole })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_phrase_fits_itself_with_any_values(
            pieces in prop::collection::vec("[ ,.]?[a-cÄ茶]{1,4}[ ,.]?", 2..5),
            value in "[a-cÄ茶0-9 .]{0,8}",
        ) {
            let (phrase, message) = (pieces.join("%1"), pieces.join(&value));
            let alignment = Pattern::new(&phrase).align(&Pattern::new(&message));
            prop_assert!(alignment.is_some_and(|alignment| alignment.is_whole));
        }
    }
}
