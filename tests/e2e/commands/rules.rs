//! Every rule has a shop that trips it and one that does not, and a row in the manual.

use magesnap_check::{Rule, SUBJECTS, all_rules};
use rayon::prelude::*;
use regex::Regex;
use serde_json::Value;

use crate::support::Shop;
use crate::support::sketch::draw;

/// The first takes Magento itself, for which `check.rs` has a stand-in. The second takes hundreds
/// of types, which `wiring/limits.rs` makes.
const TESTED_ELSEWHERE: [&str; 2] = ["magento-rejects", "inheritance-too-deep"];

/// The findings in the shop's own code, with each choice of the example made as `choice` says.
fn findings(example: &str, choice: &str) -> Vec<Value> {
    let sketch = Regex::new("(?s)«(.*?)¦(.*?)»").unwrap().replace_all(example, choice);
    let sketch = sketch.replace('␀', "\0");
    let shop = Shop::new();
    let outcome = draw(&shop, &sketch).index().run(&["check", "--json"]);
    let mut report: Value = serde_json::from_str(&outcome.out).unwrap();
    let findings: Vec<Value> = serde_json::from_value(report["results"].take()).unwrap();
    let has_error = findings.iter().any(|finding| finding["severity"] == "error");
    assert_eq!(outcome.code, Some(has_error.into()), "{outcome:#?}");
    for id in findings.iter().map(|finding| finding["rule"].as_str().unwrap()) {
        assert!(magesnap_check::rule_named(id).is_some(), "no rule is named {id}");
    }
    findings
}

/// `RULES=a,b` narrows it to these rules.
#[test]
fn each_example_trips_its_rule_until_it_is_mended() {
    let usual = findings("", "");
    let failure = |(rule, number): (&Rule, usize)| {
        let (id, example) = (rule.id, rule.examples[number]);
        let (mut faulty, mut sound) = (findings(example, "$1"), findings(example, "$2"));
        faulty.retain(|finding| !usual.contains(finding));
        sound.retain(|finding| !usual.contains(finding));
        // Only the first example must show the rule at its worst.
        let is_as_bad = |it: &Value| number > 0 || it["severity"] == rule.severity.as_str();
        let trips = faulty.iter().any(|it| it["rule"] == id && is_as_bad(it));
        let is_mended = sound.iter().all(|it| it["rule"] != id && it["severity"] != "error");
        let (faulty, sound) = (Value::from(faulty), Value::from(sound));
        (!trips || !is_mended)
            .then(|| format!("{id}, example {number}\n  faulty: {faulty}\n  sound: {sound}"))
    };
    let chosen = std::env::var("RULES").ok();
    let is_chosen = |rule: &&Rule| chosen.iter().all(|ids| ids.split(',').any(|id| id == rule.id));
    let rules = all_rules().filter(is_chosen);
    let examples = rules.flat_map(|rule| (0..rule.examples.len()).map(move |it| (rule, it)));
    let failures: Vec<_> = Vec::from_iter(examples).into_par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_rule_has_an_example() {
    let bare = all_rules().filter(|rule| rule.examples.is_empty()).map(|rule| rule.id);
    assert_eq!(Vec::from_iter(bare), TESTED_ELSEWHERE);
}

/// `INSTA_UPDATE=always` writes the page.
#[test]
fn the_manual_lists_every_rule() {
    let mut page = "# The rules of `check`\n\n\
        Each is given with its worst severity. `magesnap check --explain RULE` says more, with a\n\
        faulty and a sound example.\n"
        .to_owned();
    for subject in SUBJECTS {
        page += &format!("\n## {}\n\n| Rule | Severity | Meaning |\n", subject.title);
        page += "| --- | --- | --- |\n";
        for Rule { id, severity, meaning, .. } in subject.rules {
            page += &format!("| `{id}` | {severity} | {meaning} |\n");
        }
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/rules.md");
    if std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
        std::fs::write(path, &page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "docs/rules.md must be:\n{page}");
}
