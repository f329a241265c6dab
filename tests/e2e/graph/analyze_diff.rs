//! `analyze_diff`: a diff as text, and from git.

use std::process::Command;

use serde_json::json;

use crate::support::vouchers::vouchers;
use crate::support::{Outcome, Shop, assert_holds, fixture};

const POINTS: &str = "app/code/Teahouse/Loyalty/Model/PointsBalance.php";

fn diff(path: &str, hunk: &str) -> serde_json::Value {
    json!({"diff": format!("--- a/{path}\n+++ b/{path}\n{hunk}")})
}

#[test]
fn a_new_signature_has_its_callers_whichever_side_the_snapshot_holds() {
    let held = "    public function limit() { return $this->config->getValue(self::LIMIT); }";
    let other = "    public function limit($store) { return 1; }";
    for (old, new) in [(held, other), (other, held)] {
        // The line numbers are wrong, as they are in a diff from another branch.
        let arguments = diff(
            "app/code/Acme/Voucher/Model/Settings.php",
            &format!("@@ -2 +2 @@\n-{old}\n+{new}\n"),
        );
        assert_holds(
            &vouchers().text("analyze_diff", arguments),
            &[
                "Risk: high",
                r"new signature of Acme\Voucher\Model\Settings::limit",
                "Settings.php:6",
                "called by Limiter::check",
            ],
        );
    }
}

#[test]
fn wiring_is_rated_by_what_it_does() {
    let column = "@@ -5 +4,0 @@\n-        <column xsi:type=\"int\" name=\"voucher_id\"/>\n";
    let text =
        vouchers().text("analyze_diff", diff("app/code/Acme/Voucher/etc/db_schema.xml", column));
    assert_holds(
        &text,
        &["Risk: high", "removed table voucher > column voucher_id", "drops the column"],
    );

    let switch = "@@ -1 +1 @@\n-'Kettle_Catalog' => 1,\n+'Kettle_Catalog' => 0,\n+'password' => 'hunter2',\n";
    let text = fixture().text("analyze_diff", diff("app/etc/config.php", switch));
    assert_holds(
        &text,
        &["removed module Kettle_Catalog", "depended on by", "Kettle_Checkout", "changed settings"],
    );
    assert!(!text.contains("hunter2"), "{text}");

    let text = fixture().text("analyze_diff", diff(POINTS, "@@ -1,0 +2 @@\n+// A remark.\n"));
    assert_holds(&text, &["Risk: low", "changed comments"]);
}

#[test]
fn without_a_root_it_asks_for_the_diff() {
    assert_holds(&fixture().error("analyze_diff", json!({})), &["--root", "`diff`"]);
    assert_holds(&fixture().error("analyze_diff", json!({"diff": "tea"})), &["unified diff"]);
}

#[test]
fn git_gives_staged_unstaged_and_committed_changes() {
    let shop = Shop::new();
    let root = shop.root.clone();
    let git = |arguments: &[&str]| {
        let identity = [
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        ];
        Outcome::of(Command::new("git").current_dir(&root).args(identity).args(arguments))
            .succeeds();
    };
    git(&["init", "-q"]);
    git(&["add", "--force", "."]);
    git(&["commit", "-qm", "Open the shop"]);
    shop.edit(
        "vendor/kettle/module-checkout/Model/Cart.php",
        "$subtotal = 0.0;",
        "$subtotal = 1.0;",
    );
    shop.index();
    let server = shop.serve_with(&["--root", root.to_str().unwrap()]);
    let names = |arguments| server.column("analyze_diff", arguments, "name");
    let changed = [r"Kettle\Checkout\Model\Cart::getSubtotal"];

    assert!(names(json!({})).is_empty());
    assert_eq!(names(json!({"staged": false})), changed);
    git(&["add", "--force", "."]);
    assert_eq!(names(json!({})), changed);
    git(&["commit", "-qm", "Add a fee"]);
    assert_eq!(names(json!({"commitHash": "HEAD~1..HEAD"})), changed);
    assert_holds(
        &server.text("analyze_diff", json!({"commitHash": "HEAD"})),
        &["Composer overwrites", "called by"],
    );

    assert_holds(&server.error("analyze_diff", json!({"commitHash": "nothing"})), &["git failed"]);
    for refused in ["--output=written", "HEAD:app/etc/config.php", "HEAD --stat"] {
        assert_holds(
            &server.error("analyze_diff", json!({"commitHash": refused})),
            &["must be a commit"],
        );
    }
    assert!(!root.join("written").exists());
}
