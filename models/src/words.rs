//! Splits text into identifiers, and identifiers into words.

/// A longer run of letters is encoded data, not a name.
const MAX_IDENTIFIER_BYTES: usize = 120;

/// English that says nothing of the subject.
#[rustfmt::skip]
pub const STOP_WORDS: &[&str] = &[
    "after", "also", "an", "and", "are", "as", "at", "be", "been", "being", "but", "by", "can",
    "cannot", "could", "did", "do", "does", "due", "for", "from", "had", "has", "have", "how", "if",
    "in", "into", "is", "it", "its", "me", "my", "no", "not", "of", "on", "or", "should", "so",
    "than", "that", "the", "their", "them", "then", "there", "these", "they", "this", "those", "to",
    "via", "was", "we", "were", "what", "when", "where", "which", "while", "who", "why", "will",
    "with", "would", "you", "your",
];

/// The runs of letters, digits and underscores.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_identifier(letter))
        .filter(|identifier| (1..=MAX_IDENTIFIER_BYTES).contains(&identifier.len()))
}

pub(crate) fn is_in_identifier(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The words of all identifiers, in their own case: `getHTMLTag_v2` has `get HTML Tag v 2`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    identifiers(text).flat_map(|identifier| identifier.split('_')).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let (word, after) = rest.split_at(first_word_length(rest)?);
            rest = after;
            Some(word)
        })
    })
}

/// The letters and digits alone, in lower case, so that all spellings of a name are equal.
pub fn squeezed(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return text.to_ascii_lowercase();
    }
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn first_word_length(text: &str) -> Option<usize> {
    let mut letters = text.char_indices();
    let (_, mut previous) = letters.next()?;
    for (position, letter) in letters {
        let starts_word = if letter.is_uppercase() && previous.is_uppercase() {
            ends_acronym(&text[position + letter.len_utf8()..])
        } else {
            letter.is_uppercase() || letter.is_numeric() != previous.is_numeric()
        };
        if starts_word {
            return Some(position);
        }
        previous = letter;
    }
    Some(text.len())
}

/// Whether the capital before `rest` starts a word. The `s` of `URLs` is only a plural.
fn ends_acronym(rest: &str) -> bool {
    rest.strip_prefix('s').unwrap_or(rest).starts_with(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn identifiers_split_where_a_reader_would() {
        for (text, expected) in [
            ("getHTMLTag_v2", "get HTML Tag v 2"),
            ("Acme\\GraphQl\\SKUsByID::isURLs", "Acme Graph Ql SKUs By ID is URLs"),
            ("XML_PATH_IS_ON", "XML PATH IS ON"),
            ("“größeÄndern” mini-cart", "größe Ändern mini cart"),
            ("__ -- ", ""),
        ] {
            assert_eq!(words(text).collect::<Vec<_>>().join(" "), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn splitting_loses_no_letter(text in ".{0,30}") {
            prop_assert_eq!(squeezed(&words(&text).collect::<String>()), squeezed(&text));
        }
    }
}
