//! The words of a file's path, and those that its text says most often.

use std::cmp::Reverse;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use magesnap_models::words::{STOP_WORDS, identifiers, words};

use crate::search::Document;
use crate::search::zones::zones;

const MAX_IN_TEXT: usize = 28;
const NAME_WEIGHT: f32 = 0.5;
const FOLDER_WEIGHT: f32 = 1.0;
const TEXT_WEIGHT: f32 = 1.5;

/// Words of source code that tell no file from another.
#[rustfmt::skip]
pub const FILLERS: &[&str] = &[
    "api", "app", "argument", "arguments", "array", "block", "bool", "class", "code", "config",
    "const", "construct", "data", "declare", "define", "div", "echo", "else", "empty", "escape",
    "etc", "extends", "false", "foreach", "framework", "function", "get", "html", "http",
    "implements", "inheritdoc", "instance", "int", "interface", "isset", "item", "lib", "location",
    "magento", "model", "module", "name", "namespace", "new", "null", "org", "param", "php",
    "private", "protected", "public", "result", "return", "schema", "self", "set", "since", "span",
    "src", "static", "strict", "string", "throws", "true", "type", "types", "urn", "use", "value",
    "var", "vendor", "version", "view", "void", "web", "www", "xml", "xmlns", "xsd", "xsi",
];

/// Each with its weight. A word may come more than once.
pub fn weighted(document: &Document<'_>) -> Vec<(String, f32)> {
    let once_each = |text| keywords_in(text).unique().map(|word| (word, 1.0)).collect();
    let groups = [
        (once_each(document.stem()), NAME_WEIGHT),
        (once_each(document.folder()), FOLDER_WEIGHT),
        (commonest_words(document), TEXT_WEIGHT),
    ];
    groups.into_iter().flat_map(|(words, weight)| scaled(words, weight)).collect()
}

/// A weight moves only when a count doubles, so most edits leave the card as it is.
fn commonest_words(document: &Document<'_>) -> Vec<(String, f32)> {
    let mut by_identifier = HashMap::<&str, u32>::default();
    zones(document.text, document.file.class.language, &mut |_, text| {
        identifiers(text).for_each(|name| *by_identifier.entry(name).or_default() += 1);
    });
    let mut by_word = HashMap::<String, u32>::default();
    for (identifier, count) in by_identifier {
        keywords_in(identifier).for_each(|word| *by_word.entry(word).or_default() += count);
    }
    let counted = by_word.into_iter().map(|(word, count)| (Reverse(count), word));
    let commonest = counted.k_smallest(MAX_IN_TEXT).sorted_by(|a, b| a.1.cmp(&b.1));
    commonest.map(|(Reverse(count), word)| (word, (1 + count.ilog2()) as f32)).collect()
}

/// The vectors of different words are nearly at right angles, so their sum gets about this length.
fn scaled(words: Vec<(String, f32)>, length: f32) -> impl Iterator<Item = (String, f32)> {
    let scale = length / words.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
    words.into_iter().map(move |(word, weight)| (word, weight * scale))
}

fn keywords_in(text: &str) -> impl Iterator<Item = String> {
    static IDLE: LazyLock<HashSet<&str>> =
        LazyLock::new(|| FILLERS.iter().chain(STOP_WORDS).copied().collect());
    let long_enough =
        words(text).filter(|word| word.len() > 2 && !word.starts_with(char::is_numeric));
    long_enough.map(str::to_lowercase).filter(|word| !IDLE.contains(word.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_of_the_language_and_short_words_tell_nothing() {
        let words = keywords_in("public function getTeaPotId($x = 1024) { if (the_lid) }");
        assert_eq!(words.collect_vec(), ["tea", "pot", "lid"]);
    }
}
