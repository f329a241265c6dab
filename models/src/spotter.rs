//! Finds a few given terms in text, without stemming all of it.

use foldhash::HashMap;

use crate::Term;
use crate::words::{identifiers, squeezed, words};

pub struct Spotter<'a> {
    /// Stemming leaves the start of a word alone, so a word that starts otherwise is another term.
    terms: Vec<(Option<[u8; 2]>, Term)>,
    identifiers: HashMap<&'a str, u64>,
}

impl<'a> Spotter<'a> {
    /// Takes the first 64 of `words`.
    pub fn new(words: impl IntoIterator<Item = &'a str>) -> Self {
        let terms = words.into_iter().map(|word| (start(&squeezed(word)), Term::word(word)));
        Self { terms: terms.take(u64::BITS as usize).collect(), identifiers: HashMap::default() }
    }

    /// A bit for each of the terms that `text` holds.
    pub fn spot(&mut self, text: &'a str) -> u64 {
        identifiers(text).fold(0, |found, identifier| {
            let spot = || {
                let parts = words(identifier).chain([identifier.trim_start_matches('_')]);
                parts.fold(0, |found, part| found | bit_of(&self.terms, part))
            };
            found | *self.identifiers.entry(identifier).or_insert_with(spot)
        })
    }
}

fn bit_of(terms: &[(Option<[u8; 2]>, Term)], word: &str) -> u64 {
    let start = start(word);
    if terms.iter().all(|(known, _)| *known != start) {
        return 0;
    }
    let term = Term::word(word);
    terms.iter().position(|(_, known)| *known == term).map_or(0, |position| 1 << position)
}

/// The first two letters, if they are ASCII.
fn start(word: &str) -> Option<[u8; 2]> {
    let start = word.as_bytes().first_chunk::<2>().filter(|start| start.is_ascii())?;
    Some(start.map(|byte| byte.to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_compounds_are_spotted_in_any_spelling() {
        let mut spotter = Spotter::new(["wrapping", "giftwrap", "fee", "Übergröße"]);
        assert_eq!(spotter.spot("$this->_giftWrap"), 0b0011);
        assert_eq!(spotter.spot("FEES for übergröße, not a feed"), 0b1100);
    }
}
