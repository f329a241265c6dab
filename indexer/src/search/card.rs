//! The few words that stand for a file before the embedding model.
//!
//! Inference takes most of a build's time, so a card is short, and a file that its terms describe
//! just as well has none.

use itertools::Itertools;
use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::search::postings::Field;
use magesnap_models::words::words;

use super::Document;
use super::zones::zones;

/// Cards of twice the length take about a quarter more tokens, and rank no better.
const MOST_WORDS: usize = 20;
const MOST_SENTENCE_WORDS: usize = 12;

/// Words of paths and method names that tell no file from another.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "app", "code", "construct", "etc", "execute", "get", "js", "lib", "magento", "model", "module",
    "set", "src", "vendor", "view", "web",
];

/// The words of the path, the class comment, and the new words in names and labels.
pub fn card(document: &Document<'_>) -> Option<String> {
    if !deserves_vector(document) {
        return None;
    }
    let mut card = Card::default();
    card.add_new_words(document.folder());
    card.add_sentence(document.stem());
    card.end_sentence();
    card.add_summary(document);
    card.add_sentence(document.description.unwrap_or_default());
    for section in &document.facts.outline {
        card.add_new_words(&section.name);
    }
    if card.words.len() < MOST_WORDS {
        zones(document.text, document.file.class.language, &mut |field, text| {
            if field == Field::Messages {
                card.add_new_words(text);
            }
        });
    }
    Some(card.text)
}

fn deserves_vector(document: &Document<'_>) -> bool {
    let class = &document.file.class;
    let is_boilerplate = matches!(document.file.name(), "registration.php" | "module.xml");
    let is_data = matches!(class.language, Language::Csv | Language::Json | Language::Style)
        || class.kind == FileKind::Settings;
    !(document.text.is_empty() || document.file.is_plain_library() || is_boilerplate || is_data)
}

#[derive(Default)]
struct Card {
    text: String,
    words: Vec<String>,
}

impl Card {
    /// Leaves out a comment that only repeats the name, as in "Class Cart".
    fn add_summary(&mut self, document: &Document<'_>) {
        let Some(declared) = document.facts.symbols.types.first() else { return };
        let only_method = declared.method("execute").map(|method| &method.summary);
        for summary in std::iter::once(&declared.summary).chain(only_method) {
            if words(summary).filter(|word| self.is_new(&word.to_lowercase())).count() > 1 {
                self.add_sentence(summary);
                self.end_sentence();
            }
        }
    }

    fn add_sentence(&mut self, text: &str) {
        words(text).take(MOST_SENTENCE_WORDS).for_each(|word| self.push(word.to_lowercase()));
    }

    fn add_new_words(&mut self, text: &str) {
        if self.words.len() >= MOST_WORDS {
            return;
        }
        for word in words(text).filter(|word| word.len() > 1).map(str::to_lowercase) {
            if self.is_new(&word) {
                self.push(word);
            }
        }
    }

    fn end_sentence(&mut self) {
        self.text.push('.');
    }

    fn is_new(&self, word: &str) -> bool {
        !FILLERS.contains(&word) && !self.words.iter().map(String::as_str).contains(&word)
    }

    fn push(&mut self, word: String) {
        if self.words.len() < MOST_WORDS {
            if !self.text.is_empty() {
                self.text.push(' ');
            }
            self.text.push_str(&word);
            self.words.push(word);
        }
    }
}
