//! `magesnap check` and `validate_config`: whose findings they report, and in what form.

use serde_json::{Value, json};

use crate::support::sketch::draw;
use crate::support::{Shop, assert_holds, config, manifest};

const OWN: &str = "app/code/Lab/One/etc/di.xml";
const FOREIGN: &str = "vendor/kettle/module-shipping/etc/frontend/di.xml";
const MISSING: &str = r#"<preference for="Kettle\Checkout\Model\Cart" type="Lab\One\Gone"/>"#;
const MISSPELT: &str = r#"<type name="Kettle\Checkout\Model\Kart" shared="false"/>"#;

fn shop(own: &str, foreign: &str) -> Shop {
    let shop = Shop::new();
    draw(&shop, &format!("--- Lab_One/etc/di.xml\n{own}")).write(FOREIGN, config(foreign));
    shop
}

#[test]
fn the_fixture_passes_in_full() {
    Shop::new().index().run(&["check", "--all"]).succeeds();
}

#[test]
fn an_error_of_the_shops_own_fails_the_check() {
    let outcome = shop(MISSING, "").index().run(&["check"]);
    assert_eq!(outcome.code, Some(1));
    assert_holds(
        &outcome.out,
        &[&format!("{OWN}:3: error[missing-class]: "), r"Lab\One\Gone", "1 error"],
    );
}

#[test]
fn an_error_of_a_dependency_fails_it_only_when_asked_for() {
    let shop = shop("", MISSING);
    let own = shop.index().run(&["check"]).succeeds().out;
    assert!(!own.contains(FOREIGN) && own.contains("--all lists them"), "{own}");
    let all = shop.run(&["check", "--all"]);
    assert!(all.code == Some(1) && all.out.contains(FOREIGN), "{all:#?}");
}

#[test]
fn strict_counts_warnings_and_skip_drops_rules() {
    let shop = shop(MISSPELT, "");
    assert_holds(&shop.index().run(&["check"]).succeeds().out, &["warning[unknown-type]"]);
    assert_eq!(shop.run(&["check", "--strict"]).code, Some(1));
    let skipped = shop.run(&["check", "--skip", "unknown-type"]).succeeds();
    assert!(!skipped.out.contains("unknown-type"), "{skipped:#?}");
    assert_eq!(shop.run(&["check", "--skip", "unknown-tipe"]).code, Some(2));
}

#[test]
fn a_root_is_checked_as_it_is_now_and_its_snapshot_stays() {
    let shop = shop("", "");
    shop.run(&["check", "shop"]).succeeds();
    shop.index().write(OWN, config(MISSING));
    let before = manifest(&shop.snapshot);
    assert_eq!(shop.run(&["check", "shop"]).code, Some(1));
    assert_eq!(manifest(&shop.snapshot), before);
    shop.run(&["check"]).succeeds();
}

#[test]
fn sarif_places_each_finding_by_a_uri() {
    let shop = Shop::new();
    shop.write(".git/HEAD", "").write("app/etc/tea time/di.xml", "<config>\n<open>\n</config>");
    let log = shop.index().run(&["check", "--all", "--format", "sarif"]).out;
    let log: Value = serde_json::from_str(&log).unwrap();
    let result = &log["runs"][0]["results"].as_array().unwrap();
    let result = result.iter().find(|result| result["ruleId"] == "invalid-xml").unwrap();
    let location = &result["locations"][0]["physicalLocation"];
    assert_eq!((&log["version"], &result["level"]), (&json!("2.1.0"), &json!("error")));
    assert_eq!(location["artifactLocation"]["uri"], "app/etc/tea%20time/di.xml");
    assert_eq!(location["region"]["startLine"], 3);
}

#[test]
fn validate_config_gives_own_findings_and_then_the_errors_of_dependencies() {
    let server = shop(MISSPELT, &format!("{MISSING}\n{MISSPELT}")).serve();
    let parts =
        ["in the shop's own code", OWN, "Errors in dependencies:", FOREIGN, "milder finding"];
    assert_holds(&server.text("validate_config", json!({})), &parts);
    for path in ["Kettle_Shipping", "vendor/kettle/module-shipping/", FOREIGN] {
        let rules = server.column("validate_config", json!({ "path": path }), "rule");
        assert_eq!(rules, ["missing-class", "unknown-type"]);
    }
    assert_holds(&server.error("validate_config", json!({ "path": "vendor/ketle" })), &["Unknown"]);
    assert_holds(&server.error("validate_config", json!({ "engine": "native" })), &["--php"]);
}

#[cfg(unix)]
#[test]
fn what_php_reports_becomes_the_native_findings() {
    let shop = shop(MISSPELT, "");
    let faults = json!([
        { "file": OWN, "line": 2, "message": "not expected" },
        { "file": null, "line": 9, "message": "no start" },
    ]);
    shop.write("report", format!("Deprecated: noise\nmagesnap:{faults}\n"));
    shop.run(&["index", "--no-vectors", "--php", "grep -q '<?php' && cat report"]).succeeds();
    assert_eq!(shop.run(&["check"]).code, Some(1));
    let server = shop.serve_with(&[]);
    let files = |engine| server.column("validate_config", json!({ "engine": engine }), "file");
    assert_eq!(files("native"), [OWN, "app/etc/config.php"]);
    assert_eq!(files("auto").len(), files("builtin").len() + 2);
}

#[cfg(unix)]
#[test]
fn a_command_that_gives_no_report_fails_the_build() {
    let shop = Shop::new();
    shop.run(&["index", "--no-vectors", "--php", "echo out of tea >&2; exit 3"])
        .fails_naming("out of tea");
    assert!(!shop.snapshot.join("manifest.json").exists());
}

#[test]
#[ignore = "needs PHP"]
fn the_script_says_when_composer_has_not_installed_the_shop() {
    Shop::new().run(&["index", "--no-vectors", "--php", "php"]).fails_naming("vendor/autoload.php");
}

#[test]
fn a_new_module_is_checked_before_config_php_lists_it() {
    let shop = Shop::new();
    shop.add_module(
        "Lab_New",
        &[("Pot.php", r"<?php namespace Lab\New; class Pot extends Gone {}")],
    );
    shop.edit("app/etc/config.php", "'Lab_New' => 1,", "");
    let outcome = shop.run(&["check", "shop"]);
    assert_eq!(outcome.code, Some(1), "{outcome:#?}");
    for rule in ["error[missing-ancestor]", "warning[module-not-in-config]"] {
        assert!(outcome.out.contains(rule), "{outcome:#?}");
    }
}
