//! The findings that a team has accepted.

use std::path::Path;
use std::{fs, io};

use magesnap_analysis::{Error, Result};
use magesnap_format::records::finding::Severity;
use serde::{Deserialize, Serialize};

use crate::finding::Finding;
use crate::identity::{Identity, subtract};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Baseline {
    findings: Vec<Entry>,
}

/// It has no line, so that the file changes only as findings come and go.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    file: String,
    rule: String,
    severity: Severity,
    message: String,
}

impl Baseline {
    /// In the root of the shop or the extension.
    pub const FILE: &str = "magesnap-baseline.json";

    pub fn new(findings: &[Finding]) -> Self {
        let entry = |finding: &Finding| Entry {
            file: finding.place.file.clone(),
            rule: finding.rule.clone(),
            severity: finding.severity,
            message: finding.message.clone(),
        };
        let mut findings = Vec::from_iter(findings.iter().map(entry));
        findings.sort();
        Self { findings }
    }

    /// Without the file it is empty.
    pub fn read(root: &Path) -> Result<Self> {
        let path = root.join(Self::FILE);
        let parse = |text: String| Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))?);
        match fs::read_to_string(&path).and_then(parse) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            outcome => outcome.map_err(|cause| {
                Error::invalid(format!(
                    "cannot read {}: {cause}; `magesnap check --write-baseline` writes it anew",
                    path.display()
                ))
            }),
        }
    }

    /// Takes the accepted findings out of `found`, and counts them.
    pub fn subtract_from(&self, found: &mut Vec<Finding>) -> usize {
        let before = found.len();
        let known = self.findings.iter();
        let known = known.map(|it| (Identity::new(&it.file, &it.rule, &it.message), it.severity));
        subtract(found, known, Finding::identity);
        before - found.len()
    }
}
