//! `magesnap doctor`.

use std::fs;

use magesnap_tests::binary;

use crate::support::{Outcome, Shop, assert_holds};

/// With only our programs on the `PATH`.
fn doctor(shop: &Shop) -> Outcome {
    let programs = binary("magesnap").with_file_name("");
    Outcome::run(shop.command("magesnap").env("PATH", programs).arg("doctor"))
}

#[track_caller]
fn assert_gap(shop: &Shop, parts: &[&str]) {
    let outcome = doctor(shop);
    assert_eq!(outcome.code, Some(1), "{outcome:#?}");
    assert_holds(&outcome.out, parts);
}

#[test]
fn it_leads_from_a_bare_shop_to_one_that_is_set_up() {
    assert_gap(&Shop::empty(), &["GAP  Shop", "no Magento component"]);
    let shop = Shop::new();
    assert_gap(&shop, &["ok   Shop", "GAP  Snapshot", "magesnap index", "init --agent claude"]);
    assert!(!shop.snapshot.exists());

    shop.run(&["init", "--no-vectors"]).succeeds();
    let said = doctor(&shop).succeeds().out;
    assert_holds(&said, &["Release", "ok   Packages", "ok   Snapshot", "note Model", "--vectors"]);
    assert_holds(&said, &["Teahouse/", "ok   Claude Code", "ok   Cursor", "ok   VS", "ok   Codex"]);
    shop.edit("app/code/Teahouse/Loyalty/etc/di.xml", "member_discount", "discount");
    assert_holds(&doctor(&shop).succeeds().out, &["note Snapshot", "1 file since changed"]);
}

#[test]
fn it_names_what_the_shop_lacks() {
    let shop = Shop::new();
    shop.edit("composer.json", "\"require\": {", "\"require\": { \"acme/erp\": \"*\",");
    let module = r#"{"name": "acme/module-pay", "require": {"acme/pay-sdk": "*", "php": "*"}}"#;
    shop.add_module("Acme_Pay", &[("composer.json", module)]);
    assert_gap(&shop, &["GAP  Packages", "acme/erp\n", "composer install", "acme/pay-sdk\n"]);
    assert_gap(shop.remove("vendor"), &["GAP  Shop", "not in vendor/"]);
}

#[test]
fn it_finds_a_damaged_snapshot() {
    let shop = Shop::new();
    let blobs = fs::read_dir(shop.index().snapshot.join("blobs")).unwrap();
    fs::remove_file(blobs.last().unwrap().unwrap().path()).unwrap();
    assert_gap(&shop, &["GAP  Snapshot", "index --force"]);
}

#[test]
fn it_judges_each_agents_entry() {
    let shop = Shop::new();
    let script = "${workspaceFolder}/node_modules/magesnap/magesnap.mjs";
    shop.write(
        ".mcp.json",
        "\u{feff}{ // Ours\n\"mcpServers\": {\"magesnap\": {\"url\": \"x\"},}}",
    )
    .write(".cursor/mcp.json", r#"{"mcpServers": {"magesnap": {"command": "magesnap"}}}"#)
    .write(
        ".vscode/mcp.json",
        format!(r#"{{"servers": {{"magesnap": {{"command": "{script}"}}}}}}"#),
    )
    .write(".codex/config.toml", "[mcp_servers");
    assert_gap(&shop, &["ok   Claude Code", "note Cursor", "--tools=core", "GAP  VS Code"]);
    assert_gap(&shop, &["magesnap.mjs, which is not found", "GAP  Codex", "bad TOML"]);
}
