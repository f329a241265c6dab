//! The words in a file's name, or in its module's, that the query does not say.
//!
//! BM25 rewards what a name shares with the query and overlooks the rest, but whoever asks about
//! `Cart` seldom means `CartGraphQlCache`.

use foldhash::HashMap;
use itertools::Itertools;
use magesnap_format::records::file::File;
use magesnap_models::TermFinder;
use magesnap_models::words::words;

use super::query::Query;

pub struct UnmatchedWords<'a> {
    finder: TermFinder<'a>,
    /// Candidates share most of their names.
    counts: HashMap<&'a str, usize>,
}

impl<'a> UnmatchedWords<'a> {
    pub fn new(query: &Query) -> Self {
        Self { finder: query.finder(), counts: HashMap::default() }
    }

    pub fn in_name(&mut self, file: &'a File) -> usize {
        self.count(file.name().split('.').next().unwrap_or_default())
    }

    /// Nobody says the vendor.
    pub fn in_module(&mut self, file: &'a File) -> usize {
        let module = file.class.component.as_deref().unwrap_or_default();
        self.count(module.rsplit(['_', '/']).next().unwrap_or_default())
    }

    fn count(&mut self, name: &'a str) -> usize {
        *self.counts.entry(name).or_insert_with(|| {
            let words = words(name).filter(|word| word.len() > 1).collect_vec();
            let mut said = words.iter().map(|word| self.finder.is_term(word)).collect_vec();
            // `graphql` says both words of `GraphQl`.
            for (at, pair) in words.windows(2).enumerate() {
                if self.finder.is_term(&pair.concat()) {
                    said[at..at + 2].fill(true);
                }
            }
            said.iter().filter(|said| !**said).count()
        })
    }
}
