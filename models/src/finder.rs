//! Finds a few given terms in text, without stemming all of it.

use foldhash::HashMap;

use crate::Term;
use crate::terms::stem;
use crate::words::{identifiers, is_in_identifier, words};

/// The terms to look for. Each has a bit, by its position.
#[derive(Default)]
pub struct WantedTerms {
    terms: Vec<Wanted>,
    /// A bit for each [`Trigram`] that one of the terms may start with.
    starts: Vec<u32>,
}

/// Five bits of each of three bytes, which tell letters apart but not their cases.
type Trigram = usize;
const TRIGRAMS: usize = 1 << 15;

/// That of the first three bytes, with zeros for those that are missing.
fn trigram(bytes: &[u8]) -> Trigram {
    let bits = |at: usize| bytes.get(at).map_or(0, |byte| usize::from(byte & 31));
    bits(0) << 10 | bits(1) << 5 | bits(2)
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
        let own = match stem.as_bytes() {
            [.., b'i', b'e'] => 2,
            [.., b'e' | b'i' | b'l' | b'y'] => 1,
            _ => 0,
        };
        let kept = stem.len() - own;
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

impl WantedTerms {
    /// Takes the first 64 of `words`.
    pub fn new<'w>(words: impl IntoIterator<Item = &'w str>) -> Self {
        let terms = Vec::from_iter(words.into_iter().take(u64::BITS as usize).map(Wanted::new));
        let mut starts = vec![0; TRIGRAMS / 32];
        for Wanted { start, .. } in &terms {
            // The first word of a compound may end within the trigram, as in `is_on`.
            let cut = |letters: usize| Some([start.get(..letters)?, b"_"].concat());
            for start in [Some(start.clone()), cut(1), cut(2)].into_iter().flatten() {
                // After a short start, anything may follow.
                let count = 1 << (5 * 3_usize.saturating_sub(start.len()));
                (trigram(&start)..).take(count).for_each(|it| starts[it / 32] |= 1 << (it % 32));
            }
        }
        Self { terms, starts }
    }

    /// The bit of the term that `word` is as a whole, or zero.
    pub fn bit_of(&self, word: &str) -> u64 {
        let start = word.trim_start_matches('_').as_bytes();
        if !self.may_start(start) || !self.terms.iter().any(|wanted| wanted.may_be(word)) {
            return 0;
        }
        let term = Term::word(word);
        self.terms.iter().position(|wanted| wanted.term == term).map_or(0, |position| 1 << position)
    }

    fn may_start(&self, bytes: &[u8]) -> bool {
        let trigram = trigram(bytes);
        self.starts.get(trigram / 32).is_some_and(|bits| bits >> (trigram % 32) & 1 == 1)
    }

    /// The first identifier that may hold a term, and the text after it. This passes over the
    /// others for far less than it takes to split them off.
    fn next_in<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        let bytes = text.as_bytes();
        let is_inside_word = |at: usize| {
            at > 0 && bytes[at].is_ascii_lowercase() && bytes[at - 1].is_ascii_alphabetic()
        };
        let at = (0..bytes.len()).find(|at| {
            self.may_start(&bytes[*at..])
                && !is_inside_word(*at)
                && text.get(*at..).is_some_and(|rest| rest.starts_with(is_in_identifier))
        })?;
        let start = text[..at].trim_end_matches(is_in_identifier).len();
        let rest = text[at..].trim_start_matches(is_in_identifier);
        Some((&text[start..text.len() - rest.len()], rest))
    }
}

/// Source repeats its identifiers and their words, so a finder stems each only once.
pub struct TermFinder<'a> {
    wanted: &'a WantedTerms,
    identifiers: HashMap<&'a str, u64>,
    words: HashMap<&'a str, u64>,
}

impl<'a> TermFinder<'a> {
    pub fn new(wanted: &'a WantedTerms) -> Self {
        Self { wanted, identifiers: HashMap::default(), words: HashMap::default() }
    }

    /// A bit for each of the terms that `text` holds.
    pub fn find(&mut self, mut text: &'a str) -> u64 {
        let (wanted, mut found) = (self.wanted, 0);
        while let Some((identifier, rest)) = wanted.next_in(text) {
            text = rest;
            found |= *self.identifiers.entry(identifier).or_insert_with(|| {
                let parts = words(identifier).chain(identifiers(identifier));
                parts.fold(0, |bits, part| {
                    bits | *self.words.entry(part).or_insert_with(|| wanted.bit_of(part))
                })
            });
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn find<const N: usize>(wanted: [&str; N], text: &str) -> u64 {
        TermFinder::new(&WantedTerms::new(wanted)).find(text)
    }

    #[test]
    fn words_and_compounds_are_found_in_any_spelling() {
        let wanted = ["wrapping", "giftwrap", "fee", "Übergröße"];
        assert_eq!(find(wanted, "$this->_giftWrap"), 0b0011);
        assert_eq!(find(wanted, "FEES for übergröße, not a feed"), 0b1100);
        assert_eq!(find(["copies", "leaf size", "tie"], "copy(LEAF_SIZE, tying)"), 0b111);
        assert_eq!(find(["xRay", "tea"], "_x_ray; steam; “tea”"), 0b11);
        assert_eq!(find(["isOn", "id"], "IS_ON = id"), 0b11);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_word_is_found_whatever_its_ending(
            word in "[a-zé]{1,6}(|s|ies|ed|ing|ying|ational|bility|ently|izer|ogy|ously)",
        ) {
            prop_assert_eq!(find([&word], &format!("$a_{word}")), 1);
        }
    }
}
