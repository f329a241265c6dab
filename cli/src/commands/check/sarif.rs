//! Findings as a SARIF 2.1.0 log, which code hosts show beside the lines of a pull request.

use std::collections::BTreeMap;
use std::path::Path;

use magesnap_check::{Finding, Fix, Region, ReportedEdit, all_rules};
use magesnap_server::tools::wiring::validate_config::advice;
use serde_json::{Value, json};

use super::repository::Repository;

pub fn log(findings: &[Finding], root: &Path) -> Value {
    let rules = all_rules().map(|rule| {
        json!({
            "id": rule.id,
            "shortDescription": { "text": rule.meaning },
            "help": { "text": format!("{}. {}", rule.meaning, rule.explanation).trim_end() },
            "defaultConfiguration": { "level": rule.severity },
        })
    });
    let driver = json!({
        "name": "magesnap",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.collect::<Value>(),
    });
    let repository = Repository::around(root);
    let results: Value = findings.iter().map(|finding| result(finding, &repository)).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": driver },
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

fn result(finding: &Finding, repository: &Repository<'_>) -> Value {
    let line = || json!({ "startLine": finding.place.line.max(1) });
    let location = json!({
        "artifactLocation": artifact(&finding.place.file, repository),
        "region": finding.region.map_or_else(line, region),
    });
    let mut result = json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": { "text": advice(finding) },
        "locations": [{ "physicalLocation": location }],
    });
    if let Some(fix) = finding.fix.as_ref().and_then(|it| fix(it, repository)) {
        result["fixes"] = json!([fix]);
    }
    result
}

/// SARIF can only replace parts of files, and wants each file once.
fn fix(fix: &Fix, repository: &Repository<'_>) -> Option<Value> {
    let mut by_file: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for edit in &fix.reported {
        let ReportedEdit::Replace { file, span, text } = edit else { return None };
        let replacement =
            json!({ "deletedRegion": region((*span)?), "insertedContent": { "text": text } });
        by_file.entry(file).or_default().push(replacement);
    }
    let changes = Vec::from_iter(by_file.into_iter().map(|(file, replacements)| {
        json!({ "artifactLocation": artifact(file, repository), "replacements": replacements })
    }));
    (!changes.is_empty())
        .then(|| json!({ "description": { "text": fix.title }, "artifactChanges": changes }))
}

fn region(Region { start, end }: Region) -> Value {
    json!({
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end.line,
        "endColumn": end.column,
    })
}

fn artifact(path: &str, repository: &Repository<'_>) -> Value {
    json!({ "uri": uri(&repository.path(path)), "uriBaseId": "%SRCROOT%" })
}

fn uri(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
    let encode =
        |byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") };
    path.bytes().map(encode).collect()
}
