//! Which words of a file's name, or of its module's, the query says.
//!
//! BM25 rewards what a name shares with the query and overlooks the rest, but whoever asks about
//! `Cart` seldom means `CartGraphQlCache`.

use foldhash::HashMap;
use itertools::Itertools;
use magesnap_format::records::file::File;
use magesnap_models::WantedTerms;
use magesnap_models::words::words;

#[derive(Clone, Copy)]
pub struct WordCounts {
    pub said: usize,
    pub unsaid: usize,
}

pub struct NameWords<'a> {
    wanted: &'a WantedTerms,
    /// Candidates share most of their names.
    counts: HashMap<&'a str, WordCounts>,
}

impl<'a> NameWords<'a> {
    pub fn new(wanted: &'a WantedTerms) -> Self {
        Self { wanted, counts: HashMap::default() }
    }

    pub fn of_file(&mut self, file: &'a File) -> WordCounts {
        self.count(file.name().split('.').next().unwrap_or_default())
    }

    /// Nobody says the vendor.
    pub fn of_module(&mut self, file: &'a File) -> WordCounts {
        let module = file.class.component.as_deref().unwrap_or_default();
        self.count(module.rsplit(['_', '/']).next().unwrap_or_default())
    }

    fn count(&mut self, name: &'a str) -> WordCounts {
        let is_said = |word: &str| self.wanted.bit_of(word) != 0;
        *self.counts.entry(name).or_insert_with(|| {
            let words = words(name).filter(|word| word.len() > 1).collect_vec();
            let mut said = words.iter().map(|word| is_said(word)).collect_vec();
            // `graphql` says both words of `GraphQl`.
            for (at, pair) in words.windows(2).enumerate() {
                if is_said(&pair.concat()) {
                    said[at..at + 2].fill(true);
                }
            }
            let said = said.iter().filter(|said| **said).count();
            WordCounts { said, unsaid: words.len() - said }
        })
    }
}
