//! `analyze_diff`: a diff as text, and from git.

use std::path::Path;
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
                "new signature of Settings::limit",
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

fn git_in(folder: &Path, arguments: &[&str]) {
    let settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"];
    let settings = settings.iter().flat_map(|setting| ["-c", setting]);
    Outcome::run(Command::new("git").current_dir(folder).args(settings).args(arguments)).succeeds();
}

#[test]
fn git_gives_staged_unstaged_and_committed_changes() {
    let shop = Shop::new();
    let root = shop.root.clone();
    let git = |arguments: &[&str]| git_in(&root, arguments);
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

#[cfg(unix)]
#[test]
fn git_runs_no_program_of_the_shop() {
    use std::os::unix::fs::PermissionsExt;
    use std::{env, fs};

    let shop = Shop::new();
    let git = |arguments: &[&str]| git_in(&shop.root, arguments);
    git(&["init", "-q"]);
    git(&["add", "--force", "."]);
    git(&["commit", "-qm", "Open the shop"]);
    let (mark, program) = (shop.beside("ran"), shop.root.join("git"));
    for name in ["git", ".git/hooks/post-index-change"] {
        shop.write(name, format!("#!/bin/sh\ntouch '{}'\n", mark.display()));
        fs::set_permissions(shop.root.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    for key in "core.fsmonitor core.pager diff.external diff.Tea.command diff.Tea.textconv \
                filter.Tea.clean filter.Pot.process"
        .split(' ')
    {
        git(&["config", key, program.to_str().unwrap()]);
    }
    git(&["config", "filter.Tea.required", "true"]);
    shop.write(".gitattributes", "*.php diff=Tea filter=Tea\n*.xml filter=Pot\n");
    shop.edit(POINTS, "class PointsBalance", "final class PointsBalance");
    shop.edit("app/code/Teahouse/Loyalty/etc/events.xml", "award_points", "grant_points");
    shop.edit("app/etc/config.php", "<?php", "<?php").index();

    let mut server = shop.command("magesnap-server");
    server.env("PATH", format!(":.:{}", env::var("PATH").unwrap())).arg("--root").arg(&shop.root);
    let mut client = magesnap_tests::Client::connect(&mut server).unwrap();
    for arguments in [json!({"staged": false}), json!({"commitHash": "HEAD"})] {
        let reply = client.call("magento_analyze_diff", arguments).unwrap();
        assert!(!reply.is_error && reply.text.contains("Risk: "), "{}", reply.text);
    }
    assert!(!mark.exists());
}
