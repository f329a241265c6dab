//! A query as terms.

use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_models::words::{identifiers, words};
use magesnap_models::{Term, WantedTerms};

use super::english::{COMPLAINTS, QUESTION_WORDS, VAGUE_WORDS, is_among, is_keyword};
use super::filter::Filter;
use super::synonyms;
use crate::answer::clip;
use magesnap_analysis::{Error, Result};

/// Enough for a ticket's first paragraph. More only blurs the ranking and takes time.
const MAX_QUERY_CHARS: usize = 2000;
/// Up to this many keywords, a query is better understood as it was written.
const SHORT_QUERY_WORDS: usize = 7;

/// A bit for each of a query's terms, by position.
pub type TermSet = u64;

#[derive(Default)]
pub struct Request<'a> {
    pub query: &'a str,
    /// Also look for Magento's words for the same things.
    pub expand: bool,
    /// Only files that hold every word.
    pub precise: bool,
    pub filter: Filter,
}

pub struct Query {
    pub text: String,
    /// Each once, and no more than a [`TermSet`] holds.
    pub terms: Vec<QueryTerm>,
    /// The same, for finding them in text.
    pub wanted: WantedTerms,
    /// Each three words in a row, stop words among them.
    pub phrases: Vec<Term>,
    /// Whether a synonym is enough to find a file. Otherwise it only helps one that a word finds.
    pub is_expanded: bool,
    /// Whether the words or the filter ask for the admin area.
    pub is_about_admin: bool,
}

pub struct QueryTerm {
    pub term: Term,
    pub text: String,
    pub origin: Origin,
    /// Whether the query says it more than once.
    is_repeated: bool,
    /// Its share of the whole query. It is zero until it is weighed, and if no file has the term.
    pub weight: f32,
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

impl Query {
    pub fn new(request: &Request<'_>) -> Result<Self> {
        let text = clip(request.query.trim(), MAX_QUERY_CHARS);
        let all: Vec<&str> = words(&text).collect();
        if all.is_empty() {
            return Err(Error::invalid(
                "`query` holds no word. magento_grep finds punctuation and patterns.",
            ));
        }
        let spoken = all.iter().filter(|word| word.len() > 1).map(|word| Term::word(word));
        let mut query = Self {
            text: text.to_string(),
            terms: Vec::new(),
            wanted: WantedTerms::default(),
            phrases: Term::phrases(&spoken.collect_vec()).unique().collect(),
            is_expanded: request.expand,
            is_about_admin: false,
        };
        let has_subject = all.iter().any(|word| is_keyword(word));
        for word in all.iter().filter(|word| !has_subject || is_keyword(word)) {
            query.add(word, Origin::Word);
        }
        for identifier in identifiers(&text).filter(|name| words(name).count() > 1) {
            query.add(identifier, Origin::Compound);
        }
        for (first, second) in all.iter().tuple_windows() {
            if is_keyword(first) && is_keyword(second) {
                query.add(&[*first, second].concat(), Origin::Join);
            }
        }
        for position in 0..query.terms.len() {
            for synonym in synonyms::for_term(query.terms[position].term) {
                query.add(synonym, Origin::Synonym(position));
            }
        }
        query.wanted = WantedTerms::new(query.terms.iter().map(|term| term.text.as_str()));
        query.is_about_admin =
            request.filter.area == Some(Area::Adminhtml) || query.holds(Term::word("admin"));
        Ok(query)
    }

    /// Shares out the weight, by what `worth` gives for each term's position.
    pub fn weigh(&mut self, worth: impl Fn(usize) -> f32) {
        let is_long = self.word_count() > SHORT_QUERY_WORDS;
        for (position, term) in self.terms.iter_mut().enumerate() {
            let trust = match term.origin {
                Origin::Word if is_among(&term.text, COMPLAINTS) => 0.15,
                Origin::Word if is_long && is_among(&term.text, VAGUE_WORDS) => 0.2,
                Origin::Word if term.is_repeated => 1.4,
                Origin::Word => 1.0,
                Origin::Compound if is_long => 0.3,
                Origin::Compound => 1.0,
                Origin::Join => 0.2,
                Origin::Synonym(_) if self.is_expanded => 0.7,
                Origin::Synonym(_) => 0.25,
            };
            term.weight = trust * worth(position);
        }
        let whole = self.weight_of(self.finding_terms()).max(f32::MIN_POSITIVE);
        self.terms.iter_mut().for_each(|term| term.weight = (term.weight / whole).min(1.0));
    }

    /// The terms of which one is enough to make a file a hit.
    pub fn finding_terms(&self) -> TermSet {
        self.terms_where(|_, origin| self.is_expanded || !matches!(origin, Origin::Synonym(_)))
    }

    /// For each term, the position of the word that it is or stands for, and its own.
    pub fn words_before_their_synonyms(&self) -> Vec<(usize, usize)> {
        let with_word = self.terms.iter().enumerate().map(|(position, term)| match term.origin {
            Origin::Synonym(word) => (word, position),
            _ => (position, position),
        });
        with_word.sorted().collect()
    }

    /// `is_wanted` is given each term's position and origin.
    pub fn terms_where(&self, is_wanted: impl Fn(usize, Origin) -> bool) -> TermSet {
        let terms = self.terms.iter().enumerate();
        terms.filter(|(at, term)| is_wanted(*at, term.origin)).map(|(at, _)| 1 << at).sum()
    }

    /// Whether `word` is among the query's own, in any form. Synonyms do not count.
    pub fn says(&self, word: &str) -> bool {
        let known = self.terms.get(self.wanted.bit_of(word).trailing_zeros() as usize);
        known.is_some_and(|known| !matches!(known.origin, Origin::Synonym(_)))
    }

    /// Of its keywords, each once.
    pub fn word_count(&self) -> usize {
        self.terms.iter().filter(|term| term.origin == Origin::Word).count()
    }

    /// Whether it tells at length of something amiss.
    pub fn is_bug_report(&self) -> bool {
        self.word_count() > SHORT_QUERY_WORDS
            && words(&self.text).next().is_some_and(|first| !is_among(first, QUESTION_WORDS))
            && words(&self.text).any(|word| is_among(word, COMPLAINTS))
    }

    /// What the model reads. Of a long query that is only the words about its subject: the others
    /// take a third of the time, and complaints draw the vector towards code that handles errors.
    pub fn model_input(&self) -> String {
        let keywords =
            words(&self.text).filter(|word| is_keyword(word) && !is_among(word, COMPLAINTS));
        let keywords = keywords.collect_vec();
        let subject = keywords.iter().filter(|word| !is_among(word, VAGUE_WORDS));
        let subject = subject.unique_by(|word| word.to_lowercase()).join(" ");
        if keywords.len() > SHORT_QUERY_WORDS && !subject.is_empty() {
            subject
        } else {
            self.text.clone()
        }
    }

    fn holds(&self, term: Term) -> bool {
        self.terms.iter().any(|known| known.term == term)
    }

    pub fn unknown_words(&self) -> Vec<String> {
        let words = self.terms.iter().filter(|term| term.origin == Origin::Word);
        words.filter(|term| term.weight == 0.0).map(|term| term.text.clone()).collect()
    }

    /// The summed weight of some of the terms.
    pub fn weight_of(&self, mut set: TermSet) -> f32 {
        let mut sum = 0.0;
        while let Some(term) = self.terms.get(set.trailing_zeros() as usize) {
            sum += term.weight;
            set &= set - 1;
        }
        sum
    }

    fn add(&mut self, text: &str, origin: Origin) {
        let term = Term::word(text);
        let has_room = self.terms.len() < TermSet::BITS as usize;
        match self.terms.iter_mut().find(|known| known.term == term) {
            // `fix` and `fixed` are one term, and only the first is a complaint.
            Some(_) if is_among(text, COMPLAINTS) => {}
            Some(known) if origin == Origin::Word && is_among(&known.text, COMPLAINTS) => {
                known.text = text.to_owned();
            }
            Some(known) => known.is_repeated |= origin == Origin::Word,
            None if has_room => {
                let text = text.to_owned();
                self.terms.push(QueryTerm { term, text, origin, is_repeated: false, weight: 0.0 });
            }
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_complaint_leaves_a_word_of_its_stem_alone() {
        for query in ["fix fixed fee", "fixed fix fee"] {
            let mut query = Query::new(&Request { query, ..Request::default() }).unwrap();
            query.weigh(|_| 1.0);
            assert_eq!(query.terms[0].weight, query.terms[1].weight);
        }
    }

    #[test]
    fn a_bug_report_is_long_and_complains() {
        let is_report =
            |query| Query::new(&Request { query, ..Request::default() }).unwrap().is_bug_report();
        assert!(is_report("the red kettle shows a wrong time in the grid when hot water boils"));
        assert!(!is_report("the red kettle shows a long time in the grid when hot water boils"));
        assert!(!is_report("wrong time in the grid"));
        assert!(!is_report("Where may a tea shop issue red paper vouchers for hot water kettles"));
    }

    #[test]
    fn only_a_long_query_is_cut_to_its_keywords() {
        let model_input =
            |query| Query::new(&Request { query, ..Request::default() }).unwrap().model_input();
        assert_eq!(model_input("why is the lid broken?"), "why is the lid broken?");
        assert_eq!(
            model_input(
                "There is a problem: the red kettle's lid flies off even when a hot kettle boils."
            ),
            "red kettle lid flies off hot boils"
        );
    }
}
