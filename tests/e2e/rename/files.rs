//! Files as people save them, the diff, and the tool.

use std::fs;
use std::process::Command;

use magesnap_tests::Client;
use serde_json::{Value, json};

use super::renamed;
use crate::support::club::{self, CLUB, tree};
use crate::support::{Outcome, assert_holds};

const CARD: &str = r"Teahouse\Club\Model\Card";

#[test]
fn encodings_line_ends_and_secrets_stay_as_they_are() {
    let shop = club::shop();
    let change = |path: &str, change: &dyn Fn(String) -> Vec<u8>| {
        let path = format!("{CLUB}/{path}");
        shop.write(&path, change(fs::read_to_string(shop.root.join(&path)).unwrap()));
    };
    let secret = ["sk_live_", "4eC39HqLyjWDarjtT1zdp7dc"].concat();
    change("Model/GoldCard.php", &|it| it.replace('\n', "\r\n").into());
    change("Model/Desk.php", &|it| {
        it.replace("new Card(", &format!("/* {secret} */ new Card(")).into()
    });
    change("Block/Badge.php", &|it| [b"<?php // caf\xe9", &it.as_bytes()[5..]].concat());
    change("etc/crontab.xml", &|it| format!("\u{feff}{it}").into());
    change("etc/queue_consumer.xml", &|it| {
        format!("\u{feff}{it}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    });
    let outcome = renamed(
        &shop,
        CARD,
        r"Teahouse\Club\Cards\Pass",
        &[
            (
                "Model/GoldCard.php",
                &["Model;\r\n\r\nuse Teahouse\\Club\\Cards\\Pass;\r\n\r\nclass"],
            ),
            ("Model/Desk.php", &[&format!("/* {secret} */ new Pass(")]),
            ("etc/crontab.xml", &["\u{feff}<?xml", r#"instance="Teahouse\Club\Cards\Pass""#]),
        ],
    );
    assert!(outcome.out.contains("*/ new Pass(") && !outcome.out.contains(&secret), "{outcome:#?}");
}

#[cfg(unix)]
#[test]
fn modes_and_links_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let shop = club::shop();
    let [link, script] = ["etc/di.xml", "Model/Card.php"].map(|it| shop.root.join(CLUB).join(it));
    fs::rename(&link, link.with_file_name("wiring.xml")).unwrap();
    symlink("wiring.xml", &link).unwrap();
    fs::set_permissions(&script, fs::Permissions::from_mode(0o751)).unwrap();
    shop.run(&["rename", CARD, "Pass", "--write"]).succeeds();
    assert!(link.is_symlink() && fs::read_to_string(&link).unwrap().contains(r"Model\Pass"));
    let mode = script.with_file_name("Pass.php").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o751);
}

#[test]
fn without_write_it_prints_a_diff_that_git_applies() {
    let (shown, written) = (club::shop(), club::shop());
    let before = tree(&shown.root);
    let diff = shown.run(&["rename", "Teahouse_Club", "Teahouse_Guild"]).succeeds().out;
    club::assert_same(&tree(&shown.root), &before);

    fs::write(shown.beside("diff"), diff).unwrap();
    let mut git = Command::new("git");
    git.env("GIT_CEILING_DIRECTORIES", shown.beside("")).current_dir(&shown.root);
    Outcome::run(git.args(["apply", "../diff"])).succeeds();
    written.run(&["rename", "Teahouse_Club", "Teahouse_Guild", "--write"]).succeeds();
    club::assert_same(&tree(&shown.root), &tree(&written.root));
}

#[test]
fn the_tool_is_destructive_runs_dry_by_default_and_is_only_in_mcp() {
    let shop = club::shop();
    let listed = |client: &mut Client| {
        let tools = client.request("tools/list", json!({})).unwrap();
        let mut all =
            tools["result"]["tools"].as_array().or(tools["tools"].as_array()).unwrap().iter();
        all.find(|it| it["name"] == "magento_rename").cloned()
    };
    assert_eq!(listed(&mut Client::connect(&mut shop.command("magesnap-server")).unwrap()), None);
    let mut client =
        Client::connect(shop.command("magesnap").args(["mcp", "--no-vectors"])).unwrap();
    let hints = &listed(&mut client).unwrap()["annotations"];
    assert_eq!((&hints["destructiveHint"], &hints["readOnlyHint"]), (&json!(true), &json!(false)));

    let pass = shop.root.join(CLUB).join("Model/Pass.php");
    let dry = client.call("magento_rename", json!({ "old": CARD, "new": "Pass" })).unwrap();
    assert_holds(&dry.text, &["would change", "phpstan.neon", "+class Pass"]);
    assert!(!pass.exists());
    let arguments = json!({ "old": CARD, "new": "Pass", "dryRun": false, "format": "json" });
    let answer: Value =
        serde_json::from_str(&client.call("magento_rename", arguments).unwrap().text).unwrap();
    assert!(answer["written"] == true && pass.exists(), "{answer:#}");
    let refusal = client.call("magento_rename", json!({ "old": "Pass", "new": "Desk" })).unwrap();
    assert!(refusal.is_error && refusal.text.contains("is taken"), "{}", refusal.text);
}
