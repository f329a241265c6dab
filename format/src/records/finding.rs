//! Faults in the shop, as `magesnap check` reports them.

use minicbor::{Decode, Encode};

use super::place::Place;
use crate::rules::{INCOMPLETE_SHOP, UNREAD_FILE};
use crate::words::word_enum;
use crate::{Role, Table};

/// Every linked blob may hold its stage's findings in a table of this name, by [`Finding::key`].
pub const FINDINGS: Table<Vec<Finding>> = Table::new(Role::SHOP, "findings");
/// The blob of what Magento's own readers said. Only a build with `--php` has it.
pub const NATIVE: Role = Role("native");
/// The blob whose findings name the files that were not read.
pub const UNREAD_ROLE: Role = Role("unread");

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct Finding {
    #[n(0)]
    pub severity: Severity,
    #[n(1)]
    pub place: Place,
    /// The id of a rule of `magesnap check`, such as `missing-class`.
    #[n(2)]
    pub rule: String,
    /// What is wrong, and what follows from it.
    #[n(3)]
    pub message: String,
    /// The class whose absence is the cause.
    #[n(4)]
    pub missing_class: Option<String>,
    #[n(5)]
    pub correction: Option<Correction>,
}

/// A name that stands at a finding's place, and the one that was plainly meant.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct Correction {
    #[n(0)]
    pub written: String,
    #[n(1)]
    pub meant: String,
}

impl Finding {
    pub fn error(rule: &str, place: Place, message: impl Into<String>) -> Self {
        let (severity, rule, message) = (Severity::Error, rule.to_owned(), message.into());
        Self { severity, place, rule, message, missing_class: None, correction: None }
    }

    pub fn warning(rule: &str, place: Place, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(rule, place, message) }
    }

    pub fn note(rule: &str, place: Place, message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(rule, place, message) }
    }

    pub fn key(&self) -> String {
        finding_key(&self.rule, &self.place.file)
    }

    pub fn for_missing_class(self, class: &str) -> Self {
        Self { missing_class: Some(class.trim_start_matches('\\').to_owned()), ..self }
    }

    pub fn with_correction(self, written: &str, meant: Option<String>) -> Self {
        let correction = meant.map(|meant| Correction { written: written.to_owned(), meant });
        Self { correction, ..self }
    }
}

pub(crate) fn finding_key(rule: &str, path: &str) -> String {
    format!("{rule} {path}")
}

pub(crate) const GAP_RULES: [&str; 2] = [INCOMPLETE_SHOP, UNREAD_FILE];

/// Whether such a finding tells of code that the snapshot lacks, and on which any answer may rest.
pub fn is_gap(severity: Severity, rule: &str) -> bool {
    severity == Severity::Error && GAP_RULES.contains(&rule)
}

word_enum! {
    /// The most serious sorts first.
    Severity {
        /// Magento fails, or will when it gets there.
        0 Error = "error",
        /// Magento carries on, but probably not as the author meant.
        1 Warning = "warning",
        2 Note = "note",
    }
}
