//! Pieces of the sentences that answers are made of.

use std::fmt::Display;

use itertools::Itertools;
use magesnap_format::records::file::Area;

/// The first `most` of `names`, and a count of the others: `a, b and 3 more`.
pub fn abridged(names: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut names = names.into_iter().fuse();
    let named = names.by_ref().take(most).join(", ");
    match names.count() {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

/// `1 plugin`, `3 classes`, `2 queries`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e']))) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        _ if noun.ends_with(['s', 'x']) || noun.ends_with("ch") => format!("{count} {noun}es"),
        _ => format!("{count} {noun}s"),
    }
}

/// `text` after `prefix`, or nothing if there is no text.
pub fn labelled(prefix: &str, text: Option<&str>) -> String {
    text.map(|text| format!("{prefix}{}", text.trim())).unwrap_or_default()
}

/// ` (text)`, or nothing if there is no text.
pub fn bracketed(text: Option<impl Display>) -> String {
    text.map(|text| format!(" ({text})")).unwrap_or_default()
}

/// `in frontend`, `in the global scope`.
pub fn in_area(area: Area) -> String {
    if area == Area::Global { "in the global scope".to_owned() } else { format!("in {area}") }
}

/// ` (frontend)`, or nothing for the global scope.
pub fn area_tag(area: Area) -> String {
    bracketed((area != Area::Global).then_some(area))
}
