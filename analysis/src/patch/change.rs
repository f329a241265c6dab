//! One thing that a diff changes, with its risk.

use itertools::Itertools;
use magesnap_format::records::place::Place;
use serde::Serialize;

use crate::words::{abridged, clip};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    Low,
    Medium,
    High,
}

impl Risk {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

/// The mildest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Added,
    Changed,
    Signature,
    Removed,
}

impl Action {
    /// Whether code that uses the thing may stop working.
    pub fn is_breaking(self) -> bool {
        self >= Self::Signature
    }
}

#[derive(Serialize)]
pub struct Change {
    pub name: String,
    pub action: Action,
    pub risk: Risk,
    pub reasons: Vec<String>,
    pub reaches: Vec<String>,
    #[serde(flatten)]
    pub place: Place,
    /// The class and the name, if it is a method, whose reach is looked up later.
    #[serde(skip)]
    pub method: Option<(String, String)>,
}

impl Change {
    pub fn new(name: String, action: Action, place: Place) -> Self {
        let name = clip(&name, 300).into_owned();
        Self {
            name,
            action,
            risk: Risk::Low,
            reasons: Vec::new(),
            reaches: Vec::new(),
            place,
            method: None,
        }
    }

    pub fn risk(&mut self, risk: Risk, reason: impl Into<String>) {
        self.risk = self.risk.max(risk);
        self.reasons.push(reason.into());
    }

    /// Adds `label a, b and 3 more`, and gives the number of names.
    pub fn reaches(
        &mut self,
        label: &str,
        names: impl IntoIterator<Item = String>,
        most: usize,
    ) -> usize {
        let names = names.into_iter().unique().collect_vec();
        if !names.is_empty() {
            self.reaches.push(format!("{label} {}", abridged(&names, most)));
        }
        names.len()
    }
}
