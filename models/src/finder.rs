//! Finds a few given terms in text, without stemming all of it.

use foldhash::HashMap;

use crate::Term;
use crate::terms::stem;
use crate::words::{identifiers, words};

pub struct TermFinder<'a> {
    terms: Vec<Wanted>,
    identifiers: HashMap<&'a str, u64>,
}

struct Wanted {
    term: Term,
    /// Stemming changes only the end of a word, so one that starts otherwise is another term.
    start: Vec<u8>,
}

impl Wanted {
    fn new(word: &str) -> Self {
        // The stem's end may be its own, as in `copy` and `copi`, or in `tying` and `tie`.
        let stem = stem(word);
        let kept = stem.len().saturating_sub(if stem.ends_with("ie") { 2 } else { 1 });
        let start = stem.bytes().take(kept).take_while(u8::is_ascii).collect();
        Self { term: Term::word(word), start }
    }

    fn may_be(&self, word: &str) -> bool {
        let mut letters = word.bytes().filter(|byte| *byte != b'_');
        self.start
            .iter()
            .all(|start| letters.next().is_some_and(|it| start.eq_ignore_ascii_case(&it)))
    }
}

impl<'a> TermFinder<'a> {
    /// Takes the first 64 of `words`.
    pub fn new<'w>(words: impl IntoIterator<Item = &'w str>) -> Self {
        let terms = words.into_iter().take(u64::BITS as usize).map(Wanted::new).collect();
        Self { terms, identifiers: HashMap::default() }
    }

    /// A bit for each of the terms that `text` holds.
    pub fn find(&mut self, text: &'a str) -> u64 {
        identifiers(text).fold(0, |found, identifier| {
            let find = || {
                let parts = words(identifier).chain([identifier]);
                parts.fold(0, |found, part| found | bit_of(&self.terms, part))
            };
            found | *self.identifiers.entry(identifier).or_insert_with(find)
        })
    }

    /// Whether `word` as a whole is one of the terms.
    pub fn is_term(&self, word: &str) -> bool {
        bit_of(&self.terms, word) != 0
    }
}

fn bit_of(terms: &[Wanted], word: &str) -> u64 {
    if !terms.iter().any(|wanted| wanted.may_be(word)) {
        return 0;
    }
    let term = Term::word(word);
    terms.iter().position(|wanted| wanted.term == term).map_or(0, |position| 1 << position)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_compounds_are_found_in_any_spelling() {
        let mut finder = TermFinder::new(["wrapping", "giftwrap", "fee", "Übergröße"]);
        assert_eq!(finder.find("$this->_giftWrap"), 0b0011);
        assert_eq!(finder.find("FEES for übergröße, not a feed"), 0b1100);
        assert_eq!(
            TermFinder::new(["copies", "leaf size", "tie"]).find("copy(LEAF_SIZE, tying)"),
            0b111
        );
    }
}
