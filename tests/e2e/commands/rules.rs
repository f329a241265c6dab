//! Every rule has a shop that trips it and one that does not, and a row in the manual.

use magesnap_check::{Rule, SUBJECTS, all_rules};
use rayon::prelude::*;
use regex::Regex;
use serde_json::{Value, json};

use crate::support::sketch::draw;
use crate::support::{Shop, edits};

/// The first takes Magento itself, for which `check.rs` has a stand-in. The second takes hundreds
/// of types, which `wiring/limits.rs` makes.
const TESTED_ELSEWHERE: [&str; 2] = ["magento-rejects", "inheritance-too-deep"];

/// The fixture with the example, each of whose choices is made as `choice` says.
fn shop_with(example: &str, choice: &str) -> Shop {
    let sketch = Regex::new("(?s)«(.*?)¦(.*?)»").unwrap().replace_all(example, choice);
    let shop = Shop::new();
    draw(&shop, &sketch.replace('␀', "\0"));
    shop
}

/// The findings in the shop's own code.
fn findings(shop: &Shop) -> Vec<Value> {
    let outcome = shop.run(&["check", "shop", "--json"]);
    let mut report: Value = serde_json::from_str(&outcome.out).expect(&outcome.err);
    let findings: Vec<Value> = serde_json::from_value(report["results"].take()).unwrap();
    let has_error = findings.iter().any(|finding| finding["severity"] == "error");
    assert_eq!(outcome.code, Some(has_error.into()), "{outcome:#?}");
    for id in findings.iter().map(|finding| finding["rule"].as_str().unwrap()) {
        assert!(magesnap_check::rule_named(id).is_some(), "no rule is named {id}");
    }
    findings
}

/// What is wrong with a rule's example, if anything. `usual` are the findings of the fixture.
fn failure(rule: &Rule, number: usize, usual: &[Value]) -> Option<String> {
    let unusual =
        |shop| Vec::from_iter(findings(shop).into_iter().filter(|it| !usual.contains(it)));
    let [shop, sound_shop] = ["$1", "$2"].map(|choice| shop_with(rule.examples[number], choice));
    let (faulty, sound) = (unusual(&shop), unusual(&sound_shop));
    let is_its = |it: &&Value| it["rule"] == rule.id;
    // Only the first example must show the rule at its worst.
    let is_as_bad = |it: &&Value| number > 0 || it["severity"] == rule.severity.as_str();
    let Some(tripped) = faulty.iter().filter(is_its).find(is_as_bad) else {
        return Some(format!("it does not trip: {}", json!(faulty)));
    };
    if let Some(left) = sound.iter().find(|it| is_its(it) || it["severity"] == "error") {
        return Some(format!("the sound shop has {left}"));
    }
    let is_astray = |it: &&Value| !it["span"].is_null() && edits::range(&shop, it).is_none();
    if let Some(astray) = faulty.iter().find(is_astray) {
        return Some(format!("the span is not in the file: {astray}"));
    }
    let fix = tripped["fix"]["edits"].as_array().filter(|fix| !fix.is_empty())?;
    edits::apply(&shop, fix);
    let fixed = unusual(&shop);
    let count = |findings: &[Value]| findings.iter().filter(is_its).count();
    (count(&fixed) >= count(&faulty)).then(|| format!("{tripped} leaves {}", json!(fixed)))
}

/// `RULES=a,b` narrows it to these rules.
#[test]
fn each_example_trips_its_rule_until_it_is_mended() {
    let usual = findings(&Shop::new());
    let failure = |(rule, number): (&Rule, usize)| {
        Some(format!("{}, example {number}: {}", rule.id, failure(rule, number, &usual)?))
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

#[test]
fn every_rule_has_an_explanation() {
    let bare = all_rules().filter(|rule| rule.explanation.trim().is_empty()).map(|rule| rule.id);
    assert_eq!(Vec::from_iter(bare), [""; 0]);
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
