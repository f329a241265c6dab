//! Findings as a SARIF 2.1.0 log, which code hosts show beside the lines of a pull request.

use magesnap_format::records::finding::Finding;
use magesnap_format::rules::RULES;
use magesnap_server::tools::wiring::validate_config::Reported;
use serde_json::{Value, json};

pub fn log(findings: &[Reported]) -> Value {
    let rules = RULES.iter().map(|rule| {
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
    let results: Value = findings.iter().map(|reported| result(&reported.finding)).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "results": results }],
    })
}

fn result(finding: &Finding) -> Value {
    let location = json!({
        "artifactLocation": { "uri": uri(&finding.place.file), "uriBaseId": "%SRCROOT%" },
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
