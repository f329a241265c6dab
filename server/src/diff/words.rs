//! The words for the parts of a change.

use magesnap_analysis::diff::{Action, Detail, Kind, Reason, Relation, Severity};

use crate::answer::counted;

pub fn severity_word(severity: Severity) -> &'static str {
    match severity {
        Severity::High => "high",
        Severity::Medium => "medium",
        Severity::Low => "low",
    }
}

pub fn action_word(action: Action) -> &'static str {
    match action {
        Action::Removed => "removed",
        Action::Changed => "changed",
        Action::Added => "added",
    }
}

pub fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Table => "table",
        Kind::Column => "column",
        Kind::Key => "key",
        Kind::Module => "module",
        Kind::UpgradeRisk => "upgrade risk",
        Kind::Api => "API route",
        Kind::Finding => "finding",
        Kind::Preference => "preference",
        Kind::Plugin => "plugin chain",
        Kind::Observer => "observer list",
        Kind::Argument => "DI argument",
        Kind::Route => "route",
        Kind::Graphql => "GraphQL field",
        Kind::Cron => "cron job",
        Kind::Consumer => "consumer",
        Kind::Acl => "ACL resource",
        Kind::Config => "config default",
        Kind::Template => "view file",
        Kind::Mixin => "mixin list",
    }
}

pub fn note(reason: Reason) -> &'static str {
    match reason {
        Reason::DataDropped => "destructive: setup:upgrade may drop the data",
        Reason::ValuesMayNotFit => "destructive: stored values may not fit",
        Reason::NewConstraint => "stored rows must satisfy it",
        Reason::OtherVersion => "another version",
        Reason::Reordered => "reordered",
        Reason::SwitchedOff => "switched off",
        Reason::SwitchedOn => "switched on",
        Reason::NowFails => "it now fails",
        Reason::TargetGone => "its target is gone",
        Reason::CodeChanged => "its target's code changed",
        Reason::SignatureChanged => "its target's signature changed",
        Reason::SignatureFits => "it still fits its target's new signature",
        Reason::NowAnonymous => "now anonymous: anybody may call it",
        Reason::UnguardedField => "anonymous, unless its resolver checks the caller",
    }
}

pub fn relation_words(relation: Relation) -> &'static str {
    match relation {
        Relation::Subclass => "inherits from",
        Relation::Override => "overrides",
        Relation::Preference => "is preferred to",
        Relation::Plugin => "is a plugin of",
        Relation::Mixin => "is a mixin of",
    }
}

pub fn detail_line(detail: &Detail) -> String {
    match detail {
        Detail::Removed(text) => format!("- {text}"),
        Detail::Added(text) => format!("+ {text}"),
        Detail::Reordered(text) => format!("now in another turn: {text}"),
        Detail::Target(relation, name) => format!("{} {name}", relation_words(*relation)),
        Detail::Message(message) => message.clone(),
        Detail::OtherTypes(count) => format!("likewise for {}", counted(*count, "other type")),
        Detail::MoreLines(count) => format!("and {}", counted(*count, "more line")),
    }
}
