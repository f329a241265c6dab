//! The part of a long list that a call asks for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// No list is longer, whatever `limit` says.
const MAX_LIMIT: usize = 5000;

/// The arguments of every tool that lists things, to be flattened into its own.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Paging {
    pub limit: Option<usize>,
    pub offset: Option<usize>,
}

impl Paging {
    /// Whether a part of the list was asked for, in place of a first look at the whole.
    pub fn is_given(self) -> bool {
        self.limit.is_some() || self.offset.is_some()
    }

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
