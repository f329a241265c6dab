//! What is known of one error, and what its cause turns out to be.

use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use serde::Serialize;

use super::frames::Located;
use super::report::Report;
use crate::Shop;

pub const LISTED_FACTS: usize = 12;

/// What else helps to understand an error.
pub enum Question {
    Dependencies(String),
    Dependents(String),
    Implementors(String),
    Wiring(String, Area),
    /// Of a class and its method.
    Plugins(String, String),
    Table(String),
    Column(String),
    Template(String),
    Block(String),
    /// Of a file.
    Findings(String),
}

/// What is known of one error.
pub struct Case<'a> {
    pub shop: &'a Shop<'a>,
    pub report: &'a Report,
    pub frames: &'a [Located],
    /// The last place that the message names.
    pub origin: Option<&'a Place>,
    pub area: Area,
}

#[derive(Default, Serialize)]
pub struct Diagnosis {
    pub kind: &'static str,
    pub cause: String,
    pub fix: String,
    /// The first of the facts that has a place.
    #[serde(flatten)]
    pub place: Option<Place>,
    pub facts: Vec<Fact>,
    /// Their answers follow.
    #[serde(skip)]
    pub questions: Vec<Question>,
    /// It lists what to check, so the line that raises the message still matters.
    #[serde(skip)]
    pub is_vague: bool,
}

#[derive(Serialize)]
pub struct Fact {
    pub text: String,
    #[serde(flatten)]
    pub place: Option<Place>,
}

impl Diagnosis {
    pub(super) fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { cause: cause.into(), fix: fix.into(), ..Self::default() }
    }

    pub(super) fn fact(&mut self, text: impl Into<String>, place: Place) {
        self.facts.push(Fact { text: text.into(), place: Some(place) });
    }

    /// Adds `label: a, b, c`, unless there are no names.
    pub(super) fn names(
        &mut self,
        label: &str,
        names: impl IntoIterator<Item = impl std::fmt::Display>,
    ) {
        let names = names.into_iter().take(LISTED_FACTS).join(", ");
        if !names.is_empty() {
            self.facts.push(Fact { text: format!("{label}: {names}"), place: None });
        }
    }

    pub(super) fn asking(mut self, question: Question) -> Self {
        self.questions.push(question);
        self
    }
}

/// The advice when the files are right, so that the running shop must be behind them.
pub(super) const REFRESH: &str = "The running shop is behind these files: deploy them, run `bin/magento \
    cache:flush`, and remove `generated/` or run `setup:di:compile`.";
