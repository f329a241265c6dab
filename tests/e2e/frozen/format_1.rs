//! What a format 1 snapshot cannot do, since it has no spans.

use serde_json::Value;

use super::samples::{Sample, sample_shop, samples};
use crate::support::assert_holds;

fn sample() -> &'static Sample {
    samples().iter().find(|sample| sample.folder.ends_with("format-1")).unwrap()
}

#[test]
fn what_needs_spans_says_to_rebuild() {
    let run = |arguments: &[&str]| sample().shop.run(arguments);
    let extension = "shop/app/code/Teahouse/GiftWrap";
    run(&["check", extension, "--against", "snapshot"]).fails_naming("rebuild it");
    assert_holds(&run(&["check"]).out, &["too old for most rules", "index the shop again"]);
    assert!(!run(&["check", "--snapshot", "fresh"]).out.contains("too old"));
}

#[test]
fn a_new_signature_is_judged_unless_the_new_snapshot_lacks_spans() {
    let old = sample().shop.snapshot.to_str().unwrap();
    for (is, severity) in [("(float $subtotal, int $zone)", "high"), ("(int $subtotal)", "low")] {
        let shop = sample_shop();
        let target = "vendor/kettle/module-shipping/Model/Carrier/FlatRate.php";
        shop.edit(target, "(float $subtotal)", is).index();
        let risk = |old, new| {
            let diff = shop.run(&["snapshot", "diff", old, new, "--format", "json"]).succeeds().out;
            let report: Value = serde_json::from_str(&diff).unwrap();
            let mut changes = report["results"].as_array().unwrap().iter();
            let subject = r"Teahouse\Loyalty\Plugin\FreeShipping::aroundCollectRates";
            changes.find(|it| it["subject"] == subject).expect(&diff)["severity"].clone()
        };
        assert_eq!([risk(old, "snapshot"), risk("snapshot", old)], [severity, "medium"]);
    }
}
