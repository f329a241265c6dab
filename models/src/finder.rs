//! Finds a few given terms in text, without stemming all of it.

use foldhash::HashMap;

use crate::Term;
use crate::terms::stem;
use crate::words::{identifiers, words};

/// The terms to look for. Each has a bit, by its position.
#[derive(Default)]
pub struct WantedTerms {
    terms: Vec<Wanted>,
    /// A bit for each [`Trigram`] that one of the terms may start with.
    starts: Vec<u32>,
}

/// Five bits of each of the last three bytes, which tell letters apart but not their cases.
type Trigram = usize;
const TRIGRAMS: usize = 1 << 15;

fn shifted(trigram: Trigram, byte: u8) -> Trigram {
    (trigram << 5 | usize::from(byte & 31)) % TRIGRAMS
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
            // After a short start, anything may follow.
            let open_bits = 5 * 3_usize.saturating_sub(start.len());
            let first = start.iter().copied().take(3).fold(0, shifted) << open_bits;
            (first..first + (1 << open_bits)).for_each(|it| starts[it / 32] |= 1 << (it % 32));
        }
        Self { terms, starts }
    }

    /// The bit of the term that `word` is as a whole, or zero.
    pub fn bit_of(&self, word: &str) -> u64 {
        if !self.may_be_in(word) || !self.terms.iter().any(|wanted| wanted.may_be(word)) {
            return 0;
        }
        let term = Term::word(word);
        self.terms.iter().position(|wanted| wanted.term == term).map_or(0, |position| 1 << position)
    }

    /// Rules out most lines of a file, for far less than it takes to split them into words.
    fn may_be_in(&self, text: &str) -> bool {
        let mut trigram = 0;
        let mut starts_term = |byte| {
            trigram = shifted(trigram, byte);
            self.starts.get(trigram / 32).is_some_and(|bits| bits >> (trigram % 32) & 1 == 1)
        };
        text.bytes().any(|byte| byte != b'_' && starts_term(byte))
            || [0, 0].into_iter().any(starts_term)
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
    pub fn find(&mut self, text: &'a str) -> u64 {
        let wanted = self.wanted;
        if !wanted.may_be_in(text) {
            return 0;
        }
        let mut found = 0;
        for identifier in identifiers(text).filter(|it| wanted.may_be_in(it)) {
            found |= *self.identifiers.entry(identifier).or_insert_with(|| {
                let parts = words(identifier).chain([identifier]);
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
