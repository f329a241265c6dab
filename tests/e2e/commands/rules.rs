//! Every rule has a shop that trips it and one that does not, and a row in the manual.

use std::collections::BTreeSet;

use rayon::prelude::*;
use regex::Regex;
use serde_json::Value;

use crate::support::Shop;
use crate::support::sketch::draw;

/// It takes Magento itself, for which `check.rs` has a stand-in.
const NATIVE_RULE: &str = "magento-rejects";
/// It takes hundreds of types, which `wiring/limits.rs` makes.
const DEPTH_RULE: &str = "inheritance-too-deep";

fn cases() -> Vec<(&'static str, &'static str)> {
    let cases = include_str!("rules.txt").split("\n=== ").skip(1);
    cases.map(|case| case.split_once('\n').unwrap()).collect()
}

/// The id, severity and meaning of each rule, as the SARIF log lists them.
fn rules() -> Vec<[String; 3]> {
    let log = Shop::new().index().run(&["check", "--format", "sarif"]).out;
    let log: Value = serde_json::from_str(&log).unwrap();
    let fields = ["/id", "/defaultConfiguration/level", "/shortDescription/text"];
    let row =
        |rule: &Value| fields.map(|it| rule.pointer(it).unwrap().as_str().unwrap().to_owned());
    log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap().iter().map(row).collect()
}

/// The findings in the shop's own code, with each choice of the sketch made as `choice` says.
fn findings(sketch: &str, choice: &str) -> Vec<Value> {
    let sketch = Regex::new("(?s)«(.*?)¦(.*?)»").unwrap().replace_all(sketch, choice);
    let sketch = sketch.replace('␀', "\0");
    let shop = Shop::new();
    let outcome = draw(&shop, &sketch).index().run(&["check", "--json"]);
    let mut report: Value = serde_json::from_str(&outcome.out).unwrap();
    let findings: Vec<Value> = serde_json::from_value(report["results"].take()).unwrap();
    let has_error = findings.iter().any(|finding| finding["severity"] == "error");
    assert_eq!(outcome.code, Some(has_error.into()), "{outcome:#?}");
    findings
}

#[test]
fn each_case_trips_its_rule_until_it_is_mended() {
    let (rules, usual) = (rules(), findings("", ""));
    let failure = |(rule, sketch): (&str, &str)| {
        let (faulty, mut sound) = (findings(sketch, "$1"), findings(sketch, "$2"));
        sound.retain(|finding| !usual.contains(finding));
        let severity = rules.iter().find(|[id, ..]| id == rule).map(|[_, severity, _]| &**severity);
        let trips =
            faulty.iter().any(|it| it["rule"] == rule && it["severity"].as_str() == severity);
        let is_mended = sound.iter().all(|it| it["rule"] != rule && it["severity"] != "error");
        let (faulty, sound) = (Value::from(faulty), Value::from(sound));
        (!trips || !is_mended).then(|| format!("{rule}\n  faulty: {faulty}\n  sound: {sound}"))
    };
    let failures: Vec<String> = cases().into_par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_rule_has_a_case() {
    let tried: BTreeSet<&str> =
        cases().iter().map(|case| case.0).chain([NATIVE_RULE, DEPTH_RULE]).collect();
    assert_eq!(tried, rules().iter().map(|[id, ..]| id.as_str()).collect());
}

#[test]
fn the_manual_lists_every_rule() {
    let is_row = |line: &&str| line.contains("` | error | ") || line.contains("` | warning | ");
    let listed: Vec<&str> = include_str!("../../../docs/check.md").lines().filter(is_row).collect();
    let row =
        |[id, severity, meaning]: &[String; 3]| format!("| `{id}` | {severity} | {meaning} |");
    let rows: Vec<String> = rules().iter().map(row).collect();
    assert!(listed == rows, "docs/check.md must list:\n{}", rows.join("\n"));
}
