//! How `magesnap check` shows a finding, and the ways to accept one.

use std::fs;

use magesnap_check::all_rules;
use serde_json::{Value, json};

use crate::support::sketch::draw;
use crate::support::{Shop, assert_holds, config};

const DI: &str = "app/code/Lab/One/etc/di.xml";
const BASELINE: &str = "magesnap-baseline.json";
const MEANT: &str = r"Kettle\Checkout\Model\TotalsCalculator";
const SLIP: &str = r#"<!-- é --><preference for="Kettle\Checkout\Model\Cart" type="\Kettle\Checkout\Model\TotalsCalculater"/>"#;
const GONE: &str = r#"<preference for="Kettle\Checkout\Model\Cart" type="Lab\One\Gone"/>"#;

fn shop(di: &str) -> Shop {
    let shop = Shop::new();
    draw(&shop, &format!("--- Lab_One/etc/di.xml\n{di}"));
    shop
}

fn report(shop: &Shop, format: &str) -> Value {
    serde_json::from_str(&shop.run(&["check", "shop", "--format", format]).out).unwrap()
}

#[test]
fn a_slip_has_its_span_and_its_fix_in_every_format() {
    let shop = shop(SLIP);
    let span = json!({ "start": { "line": 3, "column": 63 }, "end": { "line": 3, "column": 101 } });
    let finding = &report(&shop, "json")["results"][0];
    assert_eq!(finding["span"], span);
    let edit = json!({ "action": "replace", "file": DI, "span": span, "text": MEANT });
    assert_eq!(finding["fix"]["edits"], json!([edit]));

    let result = &report(&shop, "sarif")["runs"][0]["results"][0];
    let replacement = &result["fixes"][0]["artifactChanges"][0]["replacements"][0];
    let region = json!({ "startLine": 3, "startColumn": 63, "endLine": 3, "endColumn": 101 });
    assert_eq!(
        replacement,
        &json!({ "deletedRegion": region, "insertedContent": { "text": MEANT } })
    );

    let fix = format!("write `{MEANT}`");
    assert_holds(shop.run(&["check", "shop"]).out.lines().next().unwrap(), &[DI, &fix]);
    let full = shop.run(&["check", "shop", "--format", "full"]).out;
    assert_holds(
        &full,
        &["error[missing-class]", &format!("{DI}:3:63"), SLIP, &"^".repeat(38), &fix],
    );
}

#[test]
fn the_source_cannot_drive_a_terminal() {
    let shop = shop(&format!("{GONE}<!-- \u{9b}31m \u{7f} -->\r"));
    let full = shop.run(&["check", "shop", "--format", "full"]).out;
    assert!(
        full.contains("31m") && !full.contains(|c: char| c.is_control() && c != '\n'),
        "{full:?}"
    );
}

#[test]
fn gitlab_keeps_a_fingerprint_as_lines_move() {
    let shop = shop(GONE);
    let before = report(&shop, "gitlab")[0].take();
    assert_eq!(
        (&before["check_name"], &before["severity"]),
        (&json!("missing-class"), &json!("critical"))
    );
    assert!(before["location"]["path"].as_str().unwrap().ends_with(DI));
    let after = report(shop.write(DI, config(&format!("\n{GONE}"))), "gitlab")[0].take();
    assert_eq!(after["location"]["lines"]["begin"], 4);
    assert_eq!(after["fingerprint"], before["fingerprint"]);
}

#[test]
fn explain_gives_both_sides_of_the_example() {
    let shop = Shop::empty();
    let page = shop.run(&["check", "--explain", "inheritance-cycle"]).succeeds().out;
    let parts =
        ["Faulty:", "app/code/Lab/One/Egg.php", "class Egg extends Hen", "Sound:", "class Egg  {}"];
    assert_holds(&page, &parts);
    for rule in all_rules().filter(|rule| !rule.examples.is_empty()) {
        let page = shop.run(&["check", "--explain", rule.id]).succeeds().out;
        assert!(!page.contains(['«', '¦', '»']) && !page.trim().ends_with("Sound:"), "{page}");
    }
}

#[test]
fn a_baseline_accepts_old_findings_wherever_their_lines_go() {
    let shop = shop(GONE);
    shop.run(&["check", "shop", "--write-baseline"]).succeeds();
    let saved = fs::read_to_string(shop.root.join(BASELINE)).unwrap();
    shop.write(BASELINE, format!("\u{feff}{}", saved.replace('\n', "\r\n")));
    shop.write(DI, config(&format!("\n\n  {GONE}")));
    assert_holds(&shop.run(&["check", "shop", "--strict"]).succeeds().out, &["accepts"]);
    assert_eq!(shop.run(&["check", "shop", "--no-baseline"]).code, Some(1));

    shop.write(DI, config(&format!("{}\n{GONE}", GONE.replace("Cart", "TotalsCalculator"))));
    let found = report(&shop, "json");
    assert_eq!((&found["total"], &found["results"][0]["line"]), (&json!(1), &json!(3)));
    shop.index().write(BASELINE, "<<<<<<< HEAD").run(&["check"]).fails_naming(BASELINE);
    shop.write(BASELINE, saved);
    let server = shop.serve_with(&["--root", "shop"]);
    assert_eq!(server.column("validate_config", json!({ "path": "Lab_One" }), "line"), ["3"]);
}

#[test]
fn a_comment_silences_one_rule_in_one_place() {
    let shop = Shop::new();
    let sketch = r#"
--- Lab_One/etc/di.xml
<!-- magesnap-ignore unknown-argument, unknown-type: an optional module has it -->

<type name="Lab\One\Above"/>
<type name="Lab\One\Beside"/> <!--magesnap-ignore unknown-type-->
<type name="Lab\One\Below"/>
<!-- magesnap-ignore missing-class -->
<type name="Lab\One\OtherRule"/>
--- Lab_One/Heir.php
/**
 * magesnap-ignore missing-ancestor
 */
class Heir extends Gone {}
--- Lab_One/Twin.php
class Twin extends Gone {} // magesnap-ignore missing-ancestor"#;
    let found = report(draw(&shop, sketch), "json");
    let is_ours = |it: &&Value| it["file"].as_str().unwrap().contains("Lab/One");
    let found = found["results"].as_array().unwrap().iter().filter(is_ours);
    assert_eq!(Vec::from_iter(found.map(|it| it["line"].as_u64().unwrap())), [7, 9]);
}

#[test]
fn a_comment_ends_where_the_language_ends_it() {
    let sketch = r"
--- Lab_One/view/frontend/templates/pot.phtml
<p>
<?php /* magesnap-ignore undefined-class */ new \Lab\One\Beside() ?>
<?php new \Lab\One\ShownFirst() ?>
<!-- magesnap-ignore undefined-class: a reason
     of two lines -->
<?php new \Lab\One\Below() ?>
<?php /* why */ new \Lab\One\After(); // magesnap-ignore undefined-class
new \Lab\One\ShownSecond();
// magesnap-ignore: undefined-class
new \Lab\One\Colon();";
    let out = draw(&Shop::new(), sketch).run(&["check", "shop"]).out;
    assert_holds(&out, &["ShownFirst", "ShownSecond"]);
    assert_eq!(out.matches("[undefined-class]").count(), 2, "{out}");
}

#[test]
fn a_snapshot_that_is_too_old_for_the_rules_says_so() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/frozen/format-1/snapshot");
    assert_holds(&Shop::empty().run(&["check", "--snapshot", sample]).out, &["too old"]);
}

#[test]
fn a_setting_says_which_code_is_the_teams_own() {
    let shop = shop(GONE);
    let code = |own: &str| {
        shop.write("magesnap.toml", format!("own = {own}")).run(&["check", "shop"]).code
    };
    assert_eq!(code(r#"["app/code/Teahouse"]"#), Some(0));
    assert_eq!(code(r#"["!app/code/Lab/"]"#), Some(0));
    assert_eq!(code(r#"["app/code", "!app/code/Lab/One"]"#), Some(0));
    assert_eq!(code(r#""app/code/L*""#), Some(1));
    shop.run(&["check", "shop", "--own", "Lab_One"]).fails_naming("paths");
}
