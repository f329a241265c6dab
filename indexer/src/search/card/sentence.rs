//! A few words about a file, in an order that the model can read.

use itertools::Itertools;
use magesnap_format::search::postings::Field;
use magesnap_models::words::words;

use crate::search::Document;
use crate::search::zones::zones;

/// Twice as many rank no better.
const MAX_WORDS: usize = 20;
const MAX_CLAUSE_WORDS: usize = 12;

/// Words of paths and method names that tell no file from another.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "app", "code", "construct", "etc", "execute", "get", "js", "lib", "magento", "model", "module",
    "set", "src", "vendor", "view", "web",
];

/// The words of the path, the class comment, and the new words in names and labels.
pub fn compose(document: &Document<'_>) -> String {
    let mut sentence = Sentence::default();
    sentence.add_new_words(document.folder());
    sentence.add_clause(document.stem());
    sentence.end_clause();
    sentence.add_summary(document);
    sentence.add_clause(document.description.unwrap_or_default());
    for section in &document.facts.outline {
        sentence.add_new_words(&section.name);
    }
    if sentence.words.len() < MAX_WORDS {
        zones(document.text, document.file.class.language, &mut |field, text| {
            if field == Field::Messages {
                sentence.add_new_words(text);
            }
        });
    }
    sentence.text
}

#[derive(Default)]
struct Sentence {
    text: String,
    words: Vec<String>,
}

impl Sentence {
    /// Leaves out a comment that only repeats the name, as in "Class Cart".
    fn add_summary(&mut self, document: &Document<'_>) {
        let Some(declared) = document.facts.symbols.types.first() else { return };
        let only_method = declared.method("execute").map(|method| &method.summary);
        for summary in std::iter::once(&declared.summary).chain(only_method) {
            if words(summary).filter(|word| self.is_new(&word.to_lowercase())).count() > 1 {
                self.add_clause(summary);
                self.end_clause();
            }
        }
    }

    fn add_clause(&mut self, text: &str) {
        words(text).take(MAX_CLAUSE_WORDS).for_each(|word| self.push(word.to_lowercase()));
    }

    fn add_new_words(&mut self, text: &str) {
        if self.words.len() >= MAX_WORDS {
            return;
        }
        for word in words(text).filter(|word| word.len() > 1).map(str::to_lowercase) {
            if self.is_new(&word) {
                self.push(word);
            }
        }
    }

    fn end_clause(&mut self) {
        self.text.push('.');
    }

    fn is_new(&self, word: &str) -> bool {
        !FILLERS.contains(&word) && !self.words.iter().map(String::as_str).contains(&word)
    }

    fn push(&mut self, word: String) {
        if self.words.len() < MAX_WORDS {
            if !self.text.is_empty() {
                self.text.push(' ');
            }
            self.text.push_str(&word);
            self.words.push(word);
        }
    }
}
