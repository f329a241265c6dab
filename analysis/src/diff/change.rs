//! One difference in effect.

use magesnap_format::records::place::Place;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone)]
pub struct Change {
    pub kind: Kind,
    pub severity: Severity,
    pub subject: String,
    pub action: Action,
    pub reason: Option<Reason>,
    pub details: Vec<Detail>,
    /// The areas or themes in which it holds, unless it holds everywhere.
    pub scopes: Vec<String>,
    /// The component that holds `place`.
    pub module: Option<String>,
    /// Whether something that comes, goes or moves is declared in the shop's own code.
    pub touches_own_code: bool,
    pub place: Place,
    /// Whether it only takes something away, so that its place is in the old shop.
    pub is_cited_from_old: bool,
}

/// The most serious sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    High,
    Medium,
    Low,
}

/// Within a severity, changes are listed in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Table,
    Column,
    Key,
    Module,
    UpgradeRisk,
    Api,
    Finding,
    Preference,
    Plugin,
    Observer,
    Argument,
    Route,
    Graphql,
    Cron,
    Consumer,
    Acl,
    Config,
    Template,
    Mixin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Removed,
    Changed,
    Added,
}

/// Why a change deserves a look. Changes that are otherwise alike are listed in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    DataDropped,
    ValuesMayNotFit,
    NewConstraint,
    OtherVersion,
    Reordered,
    SwitchedOff,
    SwitchedOn,
    NowFails,
    TargetGone,
    CodeChanged,
    SignatureChanged,
    SignatureFits,
    NowAnonymous,
    UnguardedField,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Detail {
    Removed(String),
    Added(String),
    /// It stays, but in another position.
    Reordered(String),
    /// How a customisation rests on the class, method or file of that name.
    Target(Relation, String),
    /// That of a finding.
    Message(String),
    /// How many more types inherit the change.
    OtherTypes(usize),
    /// How many differing lines of code are left out.
    MoreLines(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Relation {
    Subclass,
    Override,
    Preference,
    Plugin,
    Mixin,
}

impl Change {
    /// Whether it is that a component comes, goes or is switched, and not only upgraded or moved.
    pub fn switches_module(&self) -> bool {
        self.kind == Kind::Module
            && matches!(self.reason, None | Some(Reason::SwitchedOn | Reason::SwitchedOff))
    }

    pub(super) fn because(self, reason: Reason) -> Self {
        use Reason::*;
        let severity = match reason {
            DataDropped | ValuesMayNotFit | NowAnonymous | NowFails => Severity::High,
            NewConstraint | OtherVersion | SwitchedOff | SwitchedOn => Severity::Medium,
            TargetGone | CodeChanged | SignatureChanged | UnguardedField => Severity::Medium,
            Reordered | SignatureFits => Severity::Low,
        };
        Self { severity, reason: Some(reason), ..self }
    }
}
