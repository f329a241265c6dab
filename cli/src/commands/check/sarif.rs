//! Findings as a SARIF 2.1.0 log, which code hosts show beside the lines of a pull request.

use std::path::Path;

use itertools::Itertools;
use magesnap_check::{Finding, all_rules};
use serde_json::{Value, json};

pub fn log(findings: &[Finding], root: &Path) -> Value {
    let rules = all_rules().map(|rule| {
        json!({
            "id": rule.id,
            "shortDescription": { "text": rule.meaning },
            "defaultConfiguration": { "level": rule.severity },
        })
    });
    let driver = json!({
        "name": "magesnap",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.collect::<Value>(),
    });
    let real_root = root.canonicalize().unwrap_or_default();
    let repository = real_root.ancestors().find(|folder| folder.join(".git").exists());
    let results = findings.iter().map(|finding| {
        let file = &finding.place.file;
        let in_repository = repository.and_then(|it| relative_path(&root.join(file), it));
        result(finding, in_repository.as_ref().unwrap_or(file))
    });
    let results: Value = results.collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "results": results }],
    })
}

/// Behind any links, since a code host knows a linked package only where its files are.
fn relative_path(file: &Path, repository: &Path) -> Option<String> {
    let file = file.canonicalize().ok()?;
    Some(file.strip_prefix(repository).ok()?.iter().map(|name| name.to_string_lossy()).join("/"))
}

fn result(finding: &Finding, path: &str) -> Value {
    let location = json!({
        "artifactLocation": { "uri": uri(path), "uriBaseId": "%SRCROOT%" },
        "region": { "startLine": finding.place.line.max(1) },
    });
    json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": { "text": finding.message },
        "locations": [{ "physicalLocation": location }],
    })
}

fn uri(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
    let encode =
        |byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") };
    path.bytes().map(encode).collect()
}
