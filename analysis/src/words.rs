//! The few words by which a result names or counts things.

use std::borrow::Cow;
use std::fmt::Display;

use itertools::Itertools;
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::short_name;

/// `text`, cut to at most `chars` characters with an ellipsis.
pub fn clip(text: &str, chars: usize) -> Cow<'_, str> {
    let mut starts = text.char_indices().map(|(start, _)| start).skip(chars.saturating_sub(1));
    match (starts.next(), starts.next()) {
        (Some(cut), Some(_)) => format!("{}…", &text[..cut]).into(),
        _ => text.into(),
    }
}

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

/// Such as `api POST /V1/orders (webapi_rest)`.
pub fn entry_point(EntryPoint { kind, name, area, .. }: &EntryPoint) -> String {
    let is_implied = *area == Area::Global || matches!(kind, Subject::GraphQl | Subject::Cron);
    let area = if is_implied { String::new() } else { format!(" ({area})") };
    format!("{kind} {name}{area}")
}

/// A method beside the path of its file, which tells the namespace.
pub fn method(class: Option<&str>, method: &str) -> String {
    match (class, method) {
        (Some(class), "") => short_name(class).to_owned(),
        (Some(class), method) => format!("{}::{method}", short_name(class)),
        (None, "") => "top-level code".to_owned(),
        (None, function) => function.to_owned(),
    }
}
