//! A tool's answer: one typed value that is rendered as text, as JSON or as a diagram.

mod diagram;
mod text;

use std::borrow::Cow;
use std::fmt::Display;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use diagram::Diagram;
pub use text::Text;

/// No list is longer, whatever `limit` says.
const MAX_LIMIT: usize = 5000;

/// As JSON, an answer is an object with `total` and `results`, which a flattened [`Page`] gives.
pub trait Answer: Serialize + 'static {
    /// The outcome first, then one fact a line, the most useful ones before the rest.
    fn render(&self, out: &mut Text);

    /// For tools that are marked [`with_diagram`](crate::tool::Tool::with_diagram).
    fn diagram(&self) -> Option<Diagram> {
        None
    }
}

/// Any [`Answer`], behind a pointer.
pub trait AnyAnswer {
    fn write_text(&self, out: &mut Text);
    fn to_json(&self) -> serde_json::Value;
    fn to_diagram(&self) -> Option<Diagram>;
}

impl<A: Answer> AnyAnswer for A {
    fn write_text(&self, out: &mut Text) {
        self.render(out);
    }

    fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).expect("an answer is plain JSON")
    }

    fn to_diagram(&self) -> Option<Diagram> {
        self.diagram()
    }
}

/// The arguments of every tool that lists things, to be flattened into its own.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
pub struct Paging {
    pub limit: Option<usize>,
    pub offset: Option<usize>,
}

impl Paging {
    /// The part of `all` that was asked for, or its first `default_limit` items.
    pub fn page<T>(self, all: impl IntoIterator<Item = T>, default_limit: usize) -> Page<T> {
        let offset = self.offset.unwrap_or(0);
        let limit = self.limit.unwrap_or(default_limit).min(MAX_LIMIT);
        let mut page = Page { total: 0, results: Vec::new(), offset };
        for item in all {
            if page.total >= offset && page.results.len() < limit {
                page.results.push(item);
            }
            page.total += 1;
        }
        page
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Page<T> {
    /// Before paging.
    pub total: usize,
    pub results: Vec<T>,
    #[serde(skip)]
    pub offset: usize,
}

impl<T> Page<T> {
    pub fn whole(results: Vec<T>) -> Self {
        Self { total: results.len(), results, offset: 0 }
    }

    /// Does costly work for the results on this page alone.
    pub fn try_map<U, E>(self, map: impl FnMut(T) -> Result<U, E>) -> Result<Page<U>, E> {
        let results = self.results.into_iter().map(map).collect::<Result<_, E>>()?;
        Ok(Page { total: self.total, results, offset: self.offset })
    }
}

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
