//! The answer of the tools that look a name up: an exact name gets detail, and a fragment a list.
//!
//! A tool tests its names against a [`Query`], adds each [`Entry`] that fits to a [`Found`], and
//! turns that into a [`Listing`].

mod found;
mod query;

use magesnap_format::records::finding::Finding;
use magesnap_format::records::loser::Loser;
use serde::{Serialize, Serializer};
use serde_json::Value;

pub use self::found::Found;
pub use self::query::{Fit, Query};
use crate::answer::{Answer, Page, Text};
use magesnap_analysis::Result;

/// One result. Its JSON is an object with `file` and `line`.
pub trait Entry: Serialize + 'static {
    /// One fact that identifies it.
    fn summary(&self, out: &mut Text);

    /// What follows the summary, indented, when it was asked for by name.
    fn detail(&self, _out: &mut Text) {}
}

#[derive(Serialize)]
pub struct Listing {
    #[serde(flatten)]
    page: Page<Hit>,
    losers: Vec<Loser>,
    warnings: Vec<Finding>,
    notes: Vec<String>,
    near: Vec<String>,
    #[serde(skip)]
    opening: Option<String>,
    /// Whether the results are of several types of configuration.
    #[serde(skip)]
    has_types: bool,
}

impl Answer for Listing {
    fn render(&self, out: &mut Text) {
        out.warnings(&self.warnings);
        out.lines(&self.opening);
        if self.losers.is_empty() && self.notes.is_empty() {
            self.write_hits(out);
        } else {
            out.within(out.room() * 5 / 6, |out| self.write_hits(out));
        }
        out.losers(&self.losers);
        out.lines(&self.notes);
        out.list("Similar names:", &self.near);
    }
}

impl Listing {
    fn write_hits(&self, out: &mut Text) {
        let mut previous: Option<(Fit, Option<&str>)> = None;
        out.page(&self.page, |out, hit| {
            let is_exact = hit.fit == Fit::Exact;
            if previous.is_some_and(|(fit, _)| fit == Fit::Exact && !is_exact) {
                out.heading("Also matching:");
            }
            let is_new_type = previous.is_none_or(|(_, earlier)| earlier != hit.config_type);
            if let Some(config_type) = hit.config_type.filter(|_| self.has_types && is_new_type) {
                out.line(format_args!("[{config_type}]"));
            }
            hit.entry.write(is_exact, out);
            previous = Some((hit.fit, hit.config_type));
        });
    }
}

struct Hit {
    fit: Fit,
    config_type: Option<&'static str>,
    entry: Box<dyn AnyEntry>,
}

impl Serialize for Hit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = self.entry.to_json().map_err(serde::ser::Error::custom)?;
        if let Some((fields, config_type)) = json.as_object_mut().zip(self.config_type) {
            fields.insert("config_type".to_owned(), config_type.into());
        }
        json.serialize(serializer)
    }
}

/// Any [`Entry`], behind a pointer.
trait AnyEntry {
    fn write(&self, in_detail: bool, out: &mut Text);
    fn to_json(&self) -> serde_json::Result<Value>;
}

impl<E: Entry> AnyEntry for E {
    fn write(&self, in_detail: bool, out: &mut Text) {
        self.summary(out);
        if in_detail {
            out.nested(|out| self.detail(out));
        }
    }

    fn to_json(&self) -> serde_json::Result<Value> {
        serde_json::to_value(self)
    }
}
