//! When two findings, of two states of a shop, are the same.

use std::hash::Hash;
use std::sync::LazyLock;

use foldhash::HashMap;
use magesnap_format::records::finding::Severity;
use regex::Regex;

use crate::finding::{Finding, MISSING_PACKAGE};

/// What stays of a finding as other code changes: its file, its rule, and its message without
/// numbers and without what follows from the fault.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Identity {
    pub file: String,
    pub rule: String,
    pub message: String,
}

impl Identity {
    pub(crate) fn new(file: &str, rule: &str, message: &str) -> Self {
        static NUMBER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("(?-u:\\b)[0-9]+(?-u:\\b)").expect("the pattern is valid"));
        // Where a missing package is reported depends on which files are asked about.
        let file = if rule == MISSING_PACKAGE { "" } else { file };
        let fault = message.split_once(", so ").map_or(message, |(fault, _)| fault);
        let message = NUMBER.replace_all(fault, "").into_owned();
        Self { file: file.to_owned(), rule: rule.to_owned(), message }
    }
}

impl Finding {
    pub fn identity(&self) -> Identity {
        Identity::new(&self.place.file, &self.rule, &self.message)
    }
}

/// Takes from `found` one finding for each of `known`, unless it has grown more serious.
pub(crate) fn subtract<K: Eq + Hash>(
    found: &mut Vec<Finding>,
    known: impl IntoIterator<Item = (K, Severity)>,
    key: impl Fn(&Finding) -> K,
) {
    let mut counts: HashMap<K, [usize; 3]> = HashMap::default();
    for (key, severity) in known {
        counts.entry(key).or_default()[severity as usize] += 1;
    }
    found.retain(|finding| {
        let Some(counts) = counts.get_mut(&key(finding)) else { return true };
        let as_serious = counts[..=finding.severity as usize].iter_mut().rfind(|it| **it > 0);
        as_serious.map(|count| *count -= 1).is_none()
    });
}
