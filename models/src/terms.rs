//! Text to search terms.

use std::ops::Range;

use foldhash::HashMap;
use rust_stemmers::{Algorithm, Stemmer};

use crate::words::{identifiers, squeezed, words};

/// The hash of a stem or of a name. Hashes keep a dictionary small, at the price that about one
/// query word in 5,000 also finds the files of another word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u32);

impl Term {
    /// Stands for no text. A file has it if it declares an interface or a class marked `@api`.
    pub const CONTRACT: Self = Self(0);

    /// One word, or several run together: `credit memos`, `CreditMemo` and `creditmemo` are equal.
    pub fn word(text: &str) -> Self {
        Self::hash(b'w', stem(text).as_bytes())
    }

    /// The whole name of a class, method or file, which is not stemmed.
    pub fn name(text: &str) -> Self {
        Self::hash(b'n', squeezed(text).as_bytes())
    }

    /// Words in lower case between colons or slashes, as in the name of a command, a setting or a
    /// route. Gives `None` for any other text.
    pub fn key(text: &str) -> Option<Self> {
        let text = text.trim_matches([':', '/', '.']);
        let is_letter = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
        let is_word = |word: &str| !word.is_empty() && word.bytes().all(is_letter);
        let is_key = text.contains([':', '/']) && text.split([':', '/']).all(is_word);
        is_key.then(|| Self::hash(b'k', text.as_bytes()))
    }

    /// Each three words in a row, which is enough to tell one message from another.
    pub fn phrases(words: &[Self]) -> impl Iterator<Item = Self> {
        let bytes = |words: &[Self; 3]| words.map(|word| word.0.to_le_bytes());
        words.array_windows().map(move |words| Self::hash(b'p', bytes(words).as_flattened()))
    }

    /// FNV-1a, which unlike the hashers of maps will never change.
    fn hash(namespace: u8, bytes: &[u8]) -> Self {
        let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
        let hash = bytes.iter().fold(step(0xcbf2_9ce4_8422_2325, &namespace), step);
        Self((hash ^ hash >> 32) as u32)
    }
}

pub(crate) fn stem(text: &str) -> String {
    Stemmer::create(Algorithm::English).stem(&squeezed(text)).into_owned()
}

/// The terms of a text.
#[derive(Debug, Default)]
pub struct Terms {
    /// Every word, in order.
    pub words: Vec<Term>,
    /// Every identifier of several words, as a whole.
    pub compounds: Vec<Term>,
}

impl Terms {
    pub fn clear(&mut self) {
        self.words.clear();
        self.compounds.clear();
    }
}

/// Source repeats its identifiers, so an analyser splits and stems each only once.
#[derive(Default)]
pub struct Analyzer {
    identifiers: HashMap<Box<str>, Identifier>,
    stems: HashMap<Box<str>, Term>,
    words: Vec<Term>,
}

#[derive(Clone)]
struct Identifier {
    /// Its part of [`Analyzer::words`].
    words: Range<usize>,
    compound: Option<Term>,
}

impl Analyzer {
    /// Adds the terms of `text` to `terms`.
    pub fn analyze(&mut self, text: &str, terms: &mut Terms) {
        for identifier in identifiers(text) {
            let known = self.identifiers.get(identifier).cloned();
            let known = known.unwrap_or_else(|| self.learn(identifier));
            terms.words.extend_from_slice(&self.words[known.words]);
            terms.compounds.extend(known.compound);
        }
    }

    fn learn(&mut self, identifier: &str) -> Identifier {
        let start = self.words.len();
        let mut parts = 0;
        for word in words(identifier) {
            parts += 1;
            if word.len() > 1 {
                let stem = self.stem(word);
                self.words.push(stem);
            }
        }
        let compound = (parts > 1).then(|| Term::word(identifier));
        let learnt = Identifier { words: start..self.words.len(), compound };
        self.identifiers.insert(identifier.into(), learnt.clone());
        learnt
    }

    fn stem(&mut self, word: &str) -> Term {
        match self.stems.get(word) {
            Some(stem) => *stem,
            None => *self.stems.entry(word.into()).or_insert(Term::word(word)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_identifier_gives_its_words_and_itself() {
        let mut terms = Terms::default();
        Analyzer::default().analyze("$x = cancelOrders(cancel_order);", &mut terms);
        assert_eq!(terms.words, ["cancelled", "order", "cancel", "ORDERS"].map(Term::word));
        assert_eq!(terms.compounds, [Term::word("cancel order"); 2]);
    }

    #[test]
    fn a_key_has_separators_and_no_capitals() {
        for key in ["tea:brew:all", "/tea/pot/is_warm/", "tea/pot."] {
            assert!(Term::key(key).is_some(), "{key}");
        }
        for other in ["tea", "Tea/Pot", "self::brew", "https://tea/pot", "tea/pot.phtml", "/"] {
            assert_eq!(Term::key(other), None, "{other}");
        }
    }

    #[test]
    fn a_name_is_not_stemmed_and_is_no_word() {
        assert_eq!(Term::name("gift-wrap"), Term::name("GiftWrap"));
        assert_ne!(Term::name("order"), Term::name("orders"));
        assert_ne!(Term::name("order"), Term::word("order"));
    }
}
