//! The answer of the tools that look a name up: an exact name gets detail, and a fragment a list.
//!
//! A tool tests its names against a `Query`, adds each [`Entry`] that fits to a [`Found`], and
//! turns that into a [`Listing`].

mod found;

use magesnap_analysis::query::Fit;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use serde_json::Value;

pub use self::found::Found;
use crate::answer::json::ToJson;
use crate::answer::{Answer, Page, Text, json};

/// One result. Its JSON is an object with `file` and `line`.
pub trait Entry: ToJson + 'static {
    /// One fact that identifies it.
    fn summary(&self, out: &mut Text);

    /// What follows the summary, indented, when it was asked for by name.
    fn detail(&self, _out: &mut Text) {}
}

pub struct Listing {
    page: Page<Hit>,
    ineffective: Vec<Ineffective>,
    warnings: Vec<Finding>,
    notes: Vec<Note>,
    near: Vec<String>,
    opening: Option<String>,
    /// Whether the results are of several types of configuration.
    has_types: bool,
}

json::answers! {
    Listing { ..page, ineffective as "losers", warnings, notes, near }
}

impl Answer for Listing {
    fn render(&self, out: &mut Text) {
        out.warnings(&self.warnings);
        out.lines(&self.opening);
        if self.ineffective.is_empty() && self.notes.is_empty() {
            self.write_hits(out);
        } else {
            out.within(out.room() * 5 / 6, |out| self.write_hits(out));
        }
        out.ineffective(&self.ineffective);
        self.notes.iter().for_each(|Note(words, place)| out.fact_or_line(words, place.as_ref()));
        out.list("Similar names:", &self.near);
    }
}

impl Listing {
    fn write_hits(&self, out: &mut Text) {
        let mut previous: Option<(Fit, Option<&str>)> = None;
        // Beside an exact name, a part of an answer has no room for the names that only hold it.
        let exact = self.page.results.iter().take_while(|hit| hit.fit == Fit::Exact).count();
        let is_cut = out.is_terse() && exact > 0 && exact < self.page.results.len();
        let (shown, total) =
            if is_cut { (exact, exact) } else { (self.page.results.len(), self.page.total) };
        let page = Page {
            results: Vec::from_iter(&self.page.results[..shown]),
            total,
            offset: self.page.offset,
        };
        out.page(&page, |out, hit| {
            let is_exact = hit.fit == Fit::Exact;
            if previous.is_some_and(|(fit, _)| fit == Fit::Exact && !is_exact) {
                out.heading("Also matching:");
            }
            let is_new_type = previous.is_none_or(|(_, earlier)| earlier != hit.config_type);
            if let Some(config_type) = hit.config_type.filter(|_| self.has_types && is_new_type) {
                out.line(format_args!("[{config_type}]"));
            }
            hit.entry.summary(out);
            if is_exact {
                out.nested(|out| hit.entry.detail(out));
            }
            previous = Some((hit.fit, hit.config_type));
        });
    }
}

struct Note(String, Option<Place>);

impl ToJson for Note {
    fn to_json(&self) -> Value {
        let Self(words, place) = self;
        place.as_ref().map_or(words.clone(), |place| format!("{words} @ {place}")).into()
    }
}

struct Hit {
    fit: Fit,
    config_type: Option<&'static str>,
    entry: Box<dyn Entry>,
}

impl ToJson for Hit {
    fn to_json(&self) -> Value {
        let mut fields = json::fields_of(&*self.entry);
        fields.extend(self.config_type.map(|name| ("config_type".to_owned(), name.into())));
        fields.into()
    }
}
