//! One difference in effect.

use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use serde::Serialize;

/// Opens the detail of something that stays, but in another position.
pub const REORDERED: &str = "now in another turn: ";

#[derive(Debug, Clone, Serialize)]
pub struct Change {
    pub kind: Kind,
    pub severity: Severity,
    pub subject: String,
    #[serde(rename = "change")]
    pub action: Action,
    /// Why it deserves a look, in words of our own.
    pub note: Option<&'static str>,
    /// What went, after `- `, and what came, after `+ `. Other lines give context.
    pub details: Vec<String>,
    /// The areas or themes in which it holds, unless it holds everywhere.
    pub scopes: Vec<String>,
    /// The component that holds `place`.
    pub module: Option<String>,
    /// In the new snapshot, unless the cause is only in the old one.
    #[serde(flatten)]
    pub place: Place,
}

/// The most serious sorts first. The aliases are the severities of `magesnap check`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Data is lost, access widens or code breaks
    #[value(alias = "error")]
    High,
    /// What exists behaves otherwise
    #[value(alias = "warning")]
    Medium,
    /// Something is new, or of little consequence
    #[value(alias = "note")]
    Low,
}

/// Within a severity, changes are listed in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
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

impl Change {
    /// An addition is of low severity and anything else of medium, until it is [`Self::rated`].
    pub(super) fn new(kind: Kind, action: Action, subject: impl ToString, place: Place) -> Self {
        Self {
            kind,
            severity: if action == Action::Added { Severity::Low } else { Severity::Medium },
            subject: subject.to_string(),
            action,
            note: None,
            details: Vec::new(),
            scopes: Vec::new(),
            module: None,
            place,
        }
    }

    pub(super) fn rated(self, severity: Severity, note: &'static str) -> Self {
        Self { severity, note: Some(note), ..self }
    }

    pub(super) fn in_areas(self, areas: impl ExactSizeIterator<Item = Area>) -> Self {
        let is_everywhere = areas.len() == Area::ALL.len();
        Self { scopes: areas.filter(|_| !is_everywhere).map(|it| it.to_string()).collect(), ..self }
    }

    /// Whether it only takes something away, so that its place is in the old snapshot.
    pub fn is_cited_from_old(&self) -> bool {
        let has = |start| self.details.iter().any(|line| line.starts_with(start));
        self.kind != Kind::UpgradeRisk && has("- ") && !has("+ ") && !has(REORDERED)
    }

    pub(super) fn rank(&self) -> impl Ord {
        (self.severity, self.kind, self.action, self.note, &self.module, &self.subject)
    }
}

impl Severity {
    pub fn word(self) -> &'static str {
        match self {
            Self::High => "high",
            Self::Medium => "medium",
            Self::Low => "low",
        }
    }
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Column => "column",
            Self::Key => "key",
            Self::Module => "module",
            Self::UpgradeRisk => "upgrade risk",
            Self::Api => "API route",
            Self::Finding => "finding",
            Self::Preference => "preference",
            Self::Plugin => "plugin chain",
            Self::Observer => "observer list",
            Self::Argument => "DI argument",
            Self::Route => "route",
            Self::Graphql => "GraphQL field",
            Self::Cron => "cron job",
            Self::Consumer => "consumer",
            Self::Acl => "ACL resource",
            Self::Config => "config default",
            Self::Template => "view file",
            Self::Mixin => "mixin list",
        }
    }
}

impl Action {
    pub fn word(self) -> &'static str {
        match self {
            Self::Removed => "removed",
            Self::Changed => "changed",
            Self::Added => "added",
        }
    }
}
