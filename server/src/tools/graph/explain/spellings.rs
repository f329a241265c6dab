//! From what a person typed to the name that it stands for.

use itertools::Itertools;

const MAX_NAMES: usize = 4;

/// Without the quotes around it, or the program before a command.
pub fn plain(given: &str) -> &str {
    let text = given.trim();
    let unquoted = ['`', '"', '\''].iter().find_map(|&it| text.strip_prefix(it)?.strip_suffix(it));
    let text = unquoted.unwrap_or(text).trim();
    text.trim_start_matches("php ").strip_prefix("bin/magento ").unwrap_or(text)
}

/// What may be a name or a message in a sentence: its quotations, then the words that are code.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let quoted = ['`', '"'].into_iter().flat_map(|quote| text.split(quote).skip(1).step_by(2));
    // An apostrophe has no space before it.
    let quoted =
        quoted.chain(text.split(" '").skip(1).filter_map(|it| Some(it.split_once('\'')?.0)));
    let words =
        text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let is_code = |word: &&str| {
        let has_hump =
            word.chars().tuple_windows().any(|(a, b)| a.is_lowercase() && b.is_uppercase());
        has_hump || word.contains(['_', '\\', '/'])
    };
    let names = quoted.chain(words.filter(is_code));
    names.filter(move |name| !name.is_empty() && *name != text).unique().take(MAX_NAMES)
}
