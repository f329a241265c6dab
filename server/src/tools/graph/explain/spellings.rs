//! From what a person typed to the name that it stands for.

use itertools::Itertools;

const MAX_NAMES: usize = 4;
const AROUND: usize = 6;

/// Without the quotes around it, or the program before a command.
pub fn plain(given: &str) -> &str {
    let text = given.trim();
    let unquoted = ['`', '"', '\''].iter().find_map(|&it| text.strip_prefix(it)?.strip_suffix(it));
    let text = unquoted.unwrap_or(text).trim();
    text.trim_start_matches("php ").strip_prefix("bin/magento ").unwrap_or(text)
}

/// Those that `htmlspecialchars` writes.
const ENTITIES: [&str; 5] = ["amp", "quot", "#039", "lt", "gt"];

/// The names of a list. Commas part them only if none has a space, which a message would.
pub fn listed(text: &str) -> Vec<&str> {
    let split = |mark| text.split(mark).map(str::trim).filter(|it| !it.is_empty()).collect_vec();
    let is_code = |name: &&str| !name.contains(' ') && !name.starts_with(char::is_numeric);
    // A semicolon may end an entity, or stand in a quotation or in brackets.
    let is_cut = |part: &&str| {
        let count = |mark| part.matches(mark).count();
        count('"') % 2 == 1
            || count('(') != count(')')
            || part.rsplit_once('&').is_some_and(|(_, it)| ENTITIES.contains(&it))
    };
    match split(';') {
        _ if text.trim().contains('\n') => vec![text],
        names if names.len() > 1 && names.iter().any(is_cut) => vec![text],
        names if names.len() > 1 => names,
        _ => Some(split(',')).filter(|it| it.iter().all(is_code)).unwrap_or_else(|| vec![text]),
    }
}

/// `path:9-20`, or the lines around `path:9` in a file that has no methods.
pub fn lines(text: &str) -> Option<(&str, usize, usize)> {
    let (path, lines) = text.rsplit_once(':').filter(|(path, _)| !path.contains([' ', ':']))?;
    let (start, end) = match lines.split_once('-') {
        Some((start, end)) => (start.parse().ok()?, end.parse().ok()?),
        None if path.ends_with(".php") || !path.contains('.') || !path.contains('/') => {
            return None;
        }
        None => lines
            .parse()
            .ok()
            .map(|it: usize| (it.saturating_sub(AROUND), it.saturating_add(AROUND)))?,
    };
    Some((path, start, end))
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
