//! A query as terms.

use itertools::Itertools;
use magesnap_models::Term;
use magesnap_models::words::{identifiers, words};

use super::synonyms;
use crate::answer::clip;
use crate::{Result, ToolError};

/// Enough for a ticket's first paragraph. More only blurs the ranking and takes time.
const LONGEST_QUERY: usize = 2000;

/// English that says nothing of the subject.
#[rustfmt::skip]
const STOP_WORDS: &[&str] = &[
    "after", "also", "an", "and", "are", "as", "at", "be", "been", "being", "but", "by", "can",
    "cannot", "could", "did", "do", "does", "due", "for", "from", "had", "has", "have", "how", "if",
    "in", "into", "is", "it", "its", "me", "my", "no", "not", "of", "on", "or", "should", "so",
    "than", "that", "the", "their", "them", "then", "there", "these", "they", "this", "those", "to",
    "via", "was", "we", "were", "what", "when", "where", "which", "while", "who", "why", "will",
    "with", "would", "you", "your",
];

/// A bit for each of a query's terms, by position.
pub type TermSet = u64;

pub struct Query {
    pub text: String,
    /// Each once, and no more than a [`TermSet`] holds.
    pub terms: Vec<QueryTerm>,
}

pub struct QueryTerm {
    pub term: Term,
    pub text: String,
    pub origin: Origin,
    /// The inverse document frequency. It is zero until it is counted, and if no file has the term.
    pub rarity: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Word,
    /// An identifier of several words.
    Compound,
    /// Two neighbouring words, which code may write as one.
    Join,
    /// Stands for the word at this position in the terms.
    Synonym(usize),
}

impl QueryTerm {
    pub fn weight(&self) -> f32 {
        let share = match self.origin {
            Origin::Word => 1.0,
            Origin::Compound => 1.0,
            Origin::Join => 0.3,
            Origin::Synonym(_) => 0.5,
        };
        share * self.rarity
    }
}

impl Query {
    pub fn new(text: &str) -> Result<Self> {
        let text = clip(text.trim(), LONGEST_QUERY);
        let all: Vec<&str> = words(&text).collect();
        if all.is_empty() {
            return Err(ToolError::invalid(
                "`query` holds no word. magento_grep finds punctuation and patterns.",
            ));
        }
        let mut query = Self { text: text.to_string(), terms: Vec::new() };
        let has_subject = all.iter().any(|word| is_telling(word));
        for word in all.iter().filter(|word| !has_subject || is_telling(word)) {
            query.add(word, Origin::Word);
        }
        for identifier in identifiers(&text).filter(|name| words(name).count() > 1) {
            query.add(identifier, Origin::Compound);
        }
        for (first, second) in all.iter().tuple_windows() {
            if is_telling(first) && is_telling(second) {
                query.add(&[*first, second].concat(), Origin::Join);
            }
        }
        Ok(query)
    }

    pub fn expand(&mut self) {
        for position in 0..self.terms.len() {
            for synonym in synonyms::of(self.terms[position].term) {
                self.add(synonym, Origin::Synonym(position));
            }
        }
    }

    pub fn unknown_words(&self) -> Vec<String> {
        let words = self.terms.iter().filter(|term| term.origin == Origin::Word);
        words.filter(|term| term.rarity == 0.0).map(|term| term.text.clone()).collect()
    }

    /// The summed weight of some of the terms.
    pub fn weight_of(&self, mut set: TermSet) -> f32 {
        let mut sum = 0.0;
        while let Some(term) = self.terms.get(set.trailing_zeros() as usize) {
            sum += term.weight();
            set &= set - 1;
        }
        sum
    }

    fn add(&mut self, text: &str, origin: Origin) {
        let term = Term::word(text);
        let is_new = self.terms.iter().all(|known| known.term != term);
        if is_new && self.terms.len() < TermSet::BITS as usize {
            self.terms.push(QueryTerm { term, text: text.to_owned(), origin, rarity: 0.0 });
        }
    }
}

/// The index has no words of one letter.
fn is_telling(word: &str) -> bool {
    word.len() > 1 && !STOP_WORDS.iter().any(|stop| stop.eq_ignore_ascii_case(word))
}
