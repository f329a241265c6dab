//! Findings as GitLab's code quality report.

use std::path::Path;

use foldhash::HashMap;
use magesnap_check::{Finding, Identity, Severity};
use magesnap_server::tools::wiring::validate_config::advice;
use serde_json::{Value, json};

use super::repository::Repository;

/// GitLab shows findings with one fingerprint as one, and tells new ones by it. So twins are
/// numbered, and lines do not count.
pub fn report(findings: &[Finding], root: &Path) -> Value {
    let repository = Repository::around(root);
    let mut twins: HashMap<Identity, usize> = HashMap::default();
    let entry = |finding: &Finding| {
        let identity = finding.identity();
        let number = twins.entry(identity.clone()).and_modify(|it| *it += 1).or_default();
        let Identity { file, rule, message } = identity;
        let fingerprint = blake3::hash(format!("{file}\0{rule}\0{message}\0{number}").as_bytes());
        json!({
            "description": advice(finding),
            "check_name": rule,
            "fingerprint": fingerprint.to_string(),
            "severity": match finding.severity {
                Severity::Error => "critical",
                Severity::Warning => "minor",
                Severity::Note => "info",
            },
            "location": {
                "path": repository.path(&finding.place.file),
                "lines": { "begin": finding.place.line.max(1) },
            },
        })
    };
    findings.iter().map(entry).collect()
}
