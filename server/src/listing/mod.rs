//! The answer of the tools that look a name up: an exact name gets detail, and a fragment a list.

use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::loser::Loser;
use magesnap_format::{Record, Role, Table};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::answer::{Answer, Page, Paging, Text, clip};
use crate::{Result, Shop, ToolError, near};

const DEFAULT_LIMIT: usize = 40;
/// After an exact name, further matches are only a hint.
const DEFAULT_LIMIT_AFTER_EXACT: usize = 8;

/// One result. Its JSON is an object with `file` and `line`.
pub trait Entry: Serialize + 'static {
    /// One fact that identifies it.
    fn summary(&self, out: &mut Text);

    /// What follows the summary, indented, when it was asked for by name.
    fn detail(&self, _out: &mut Text) {}
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    /// The name holds every word of the query.
    Name,
    /// Its title, class or other text does.
    Text,
}

pub struct Query {
    pub text: String,
    pub area: Option<Area>,
    pub theme: Option<String>,
    words: Vec<String>,
}

impl Query {
    pub fn new(text: &str, area: Option<Area>) -> Self {
        let text = text.trim().trim_start_matches('\\').replace(r"\\", r"\");
        let lower = text.to_ascii_lowercase();
        let words = lower.split([' ', '*', '>']).filter(|word| !word.is_empty()).map(str::to_owned);
        Self { words: words.collect(), text, area, theme: None }
    }

    /// How well a name fits. Case does not matter, and `*` alone fits everything.
    pub fn fit(&self, name: &str) -> Option<Fit> {
        if name.eq_ignore_ascii_case(&self.text) {
            return Some(Fit::Exact);
        }
        self.is_in(name).then_some(Fit::Name)
    }

    /// The same for something that has other `texts` beside its name.
    pub fn fit_with<S: AsRef<str>>(
        &self,
        name: &str,
        texts: impl IntoIterator<Item = S>,
    ) -> Option<Fit> {
        self.fit(name).or_else(|| {
            let all =
                texts.into_iter().fold(name.to_owned(), |all, text| all + " " + text.as_ref());
            self.is_in(&all).then_some(Fit::Text)
        })
    }

    fn is_in(&self, text: &str) -> bool {
        self.is_in_lower(&text.to_ascii_lowercase())
    }

    /// Whether `text`, which is in lower case, holds every word.
    pub fn is_in_lower(&self, text: &str) -> bool {
        self.words.iter().all(|word| text.contains(word))
    }
}

/// What a lookup found, before it is sorted and paged.
#[derive(Default)]
pub struct Found {
    hits: Vec<Hit>,
    /// Declarations of the name that take no effect.
    pub losers: Vec<Loser>,
    /// Files that the answer would rest on, had Magento not rejected them.
    pub warnings: Vec<Finding>,
    /// Sentences that explain the answer, such as why it is empty.
    pub notes: Vec<String>,
    /// The names that did not fit, from which near matches come.
    missed: Vec<String>,
}

impl Found {
    /// Starts with a warning for each rejected file of `role` whose name is one of `files`.
    pub fn resting_on(shop: &Shop<'_>, role: Role, files: &[&str]) -> Result<Self> {
        Ok(Self { warnings: shop.snapshot.rejected_files(role, files, None)?, ..Self::default() })
    }

    pub fn add(&mut self, fit: Fit, entry: impl Entry) {
        self.hits.push(Hit { fit, config_type: None, entry: Box::new(entry) });
    }

    /// Adds `entry` if its name or its other `texts` fit.
    pub fn offer<E: Entry>(
        &mut self,
        query: &Query,
        name: &str,
        texts: &[&str],
        entry: impl FnOnce() -> E,
    ) {
        match query.fit_with(name, texts) {
            Some(fit) => self.add(fit, entry()),
            None => self.miss(name),
        }
    }

    pub fn miss(&mut self, name: &str) {
        self.missed.push(name.to_owned());
    }

    /// The values of a table whose keys fit, in the order of the keys. Only those are decoded.
    pub fn rows<V: Record>(
        &mut self,
        shop: &Shop<'_>,
        query: &Query,
        table: &Table<V>,
    ) -> Result<Vec<(Fit, V)>> {
        let mut rows = Vec::new();
        for key in shop.snapshot.keys(table)? {
            match query.fit(key) {
                Some(fit) => rows.extend(shop.snapshot.get(table, key)?.map(|value| (fit, value))),
                None => self.miss(key),
            }
        }
        Ok(rows)
    }

    /// Lists the declarations of `name` that are disabled, removed or in a module that is off.
    pub fn add_switched_off(
        &mut self,
        shop: &Shop<'_>,
        subject: Subject,
        name: &str,
    ) -> Result<()> {
        self.losers.extend(shop.snapshot.switched_off(subject, name)?);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.hits.is_empty()
    }

    /// Takes in what the lookup of one type of configuration found.
    pub fn absorb(&mut self, other: Self, config_type: &'static str) {
        let config_type = Some(config_type);
        self.hits.extend(other.hits.into_iter().map(|hit| Hit { config_type, ..hit }));
        self.losers.extend(other.losers);
        self.warnings.extend(other.warnings);
        self.notes.extend(other.notes);
        self.missed.extend(other.missed);
    }

    /// The answer, or the error for an unknown `kind` of thing if there is nothing at all to say.
    pub fn into_listing(
        mut self,
        kind: &'static str,
        query: &Query,
        paging: Paging,
    ) -> Result<Listing> {
        let near =
            if self.is_empty() { near::matches(&query.text, &self.missed) } else { Vec::new() };
        let name = clip(&query.text, 200).into_owned();
        let opening = match &mut self.hits[..] {
            [] if self.losers.is_empty() && self.warnings.is_empty() && self.notes.is_empty() => {
                return Err(ToolError::Unknown { kind, name, near });
            }
            [] => Some(format!("No {kind} `{name}` is in effect.")),
            [only] => {
                only.fit = Fit::Exact;
                None
            }
            hits if hits.iter().any(|hit| hit.fit == Fit::Exact) => None,
            hits if query.words.is_empty() => {
                Some(format!("{} in all; an exact name gives detail.", hits.len()))
            }
            hits => Some(format!("{} match `{name}`; an exact name gives detail.", hits.len())),
        };
        Ok(Listing { opening, near, ..self.into_parts(paging) })
    }

    /// The answer as the parts of something that the caller describes itself.
    pub fn into_parts(self, paging: Paging) -> Listing {
        let Self { mut hits, losers, mut warnings, notes, .. } = self;
        hits.sort_by_key(|hit| hit.fit);
        warnings.sort();
        warnings.dedup();
        let limit = match hits.partition_point(|hit| hit.fit == Fit::Exact) {
            0 => DEFAULT_LIMIT,
            exact => exact.min(DEFAULT_LIMIT) + DEFAULT_LIMIT_AFTER_EXACT,
        };
        let has_types = hits.windows(2).any(|pair| pair[0].config_type != pair[1].config_type);
        let page = paging.page(hits, limit);
        Listing { page, losers, warnings, notes, near: Vec::new(), opening: None, has_types }
    }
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
        write_warnings(&self.warnings, out);
        self.opening.iter().for_each(|opening| out.line(opening));
        if self.losers.is_empty() && self.notes.is_empty() {
            self.write_hits(out);
        } else {
            out.within(out.room() * 5 / 6, |out| self.write_hits(out));
        }
        write_losers(&self.losers, out);
        self.notes.iter().for_each(|note| out.line(note));
        if !self.near.is_empty() {
            out.line(format_args!("Similar names: {}", self.near.join(", ")));
        }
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

pub fn write_warnings(warnings: &[Finding], out: &mut Text) {
    out.some(warnings, 5, |out, warning| {
        out.fact(format_args!("Warning: {}", warning.message), &warning.place);
    });
}

pub fn write_losers(losers: &[Loser], out: &mut Text) {
    out.section("Not in effect:", losers, |out, loser| {
        out.fact(format_args!("{} ({})", loser.what, loser.reason), &loser.place);
    });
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

/// `text` after `prefix`, or nothing if there is no text.
pub fn labelled(prefix: &str, text: Option<&str>) -> String {
    text.map(|text| format!("{prefix}{}", text.trim())).unwrap_or_default()
}
