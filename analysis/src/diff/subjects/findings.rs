//! The findings of `magesnap check` that the old shop did not have.

use std::hash::Hash;

use itertools::Itertools;
use magesnap_format::records::finding::{self, Finding};

use crate::Result;
use crate::diff::change::{Action, Change, Detail, Kind, Severity};
use crate::diff::side::Side;

pub fn compare(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let (mut before, mut after) = (old.snapshot.findings()?, new.snapshot.findings()?);
    // Pairing within each file first leaves the finding that is new, and not its twin elsewhere.
    cancel(&mut before, &mut after, |it| (it.place.file.clone(), rule_and_message(it)));
    cancel(&mut before, &mut after, rule_and_message);
    let change = |Finding { severity, place, rule, message, .. }| {
        let severity = match severity {
            finding::Severity::Error => Severity::High,
            finding::Severity::Warning if new.owns(&place.file) => Severity::Medium,
            _ => Severity::Low,
        };
        let details = vec![Detail::Message(message)];
        Change { severity, ..new.change(Kind::Finding, Action::Added, &rule, &place, details) }
    };
    Ok(after.into_iter().map(change).collect())
}

/// Without the line numbers that its message may cite.
fn rule_and_message(finding: &Finding) -> (String, String) {
    (finding.rule.clone(), finding.message.replace(|c: char| c.is_ascii_digit(), ""))
}

/// Removes from both lists the findings that pair up by `key`.
fn cancel<K: Eq + Hash>(old: &mut Vec<Finding>, new: &mut Vec<Finding>, key: fn(&Finding) -> K) {
    let (in_old, in_new) = (old.iter().counts_by(key), new.iter().counts_by(key));
    for (findings, mut unpaired) in [(old, in_new), (new, in_old)] {
        findings.retain(|finding| match unpaired.get_mut(&key(finding)) {
            Some(partners) if *partners > 0 => {
                *partners -= 1;
                false
            }
            _ => true,
        });
    }
}
