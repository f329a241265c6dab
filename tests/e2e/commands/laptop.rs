//! `magesnap mcp`.

use std::fs;

use magesnap_tests::Client;
use serde_json::{Value, json};

use crate::support::running::{EVENTS, eventually, observers};
use crate::support::{Shop, assert_holds, manifest};

fn mcp(shop: &Shop, flags: &[&str]) -> Client {
    Client::connect(shop.command("magesnap").arg("mcp").args(flags)).unwrap()
}

fn status(client: &mut Client) -> Value {
    let reply = client.call("magento_index", json!({ "action": "status", "format": "json" }));
    serde_json::from_str::<Value>(&reply.unwrap().text).unwrap()["results"][0].take()
}

fn built(mut client: Client) -> Client {
    eventually(|| status(&mut client)["snapshot"].is_string());
    client
}

#[test]
fn it_builds_then_serves_each_edit() {
    let shop = Shop::new();
    let mut client = built(mcp(&shop, &["--no-vectors"]));
    assert_holds(&observers(&mut client), &["award_points"]);

    shop.edit(EVENTS, "award_points", "grant_points");
    eventually(|| observers(&mut client).contains("grant_points"));
    assert!(!observers(&mut client).contains("stale"));
    assert!(client.hang_up().unwrap().success());
}

#[test]
fn an_update_restores_lost_blobs_that_are_being_served() {
    let shop = Shop::new();
    let mut client = built(mcp(&shop, &["--no-vectors"]));
    assert_holds(&observers(&mut client), &["award_points"]);

    let before = manifest(&shop.snapshot);
    for blob in fs::read_dir(shop.snapshot.join("blobs")).unwrap() {
        fs::remove_file(blob.unwrap().path()).unwrap();
    }
    shop.write("app/code/Teahouse/Loyalty/NOTES.md", "Points last a year.");
    eventually(|| manifest(&shop.snapshot) != before);
    shop.run(&["snapshot", "verify", shop.snapshot.to_str().unwrap()]).succeeds();
}

#[test]
fn the_handshake_does_not_wait_for_the_build() {
    let shop = Shop::new();
    fs::create_dir(&shop.snapshot).unwrap();
    let lock = fs::File::create(shop.snapshot.join(".lock")).unwrap();
    lock.lock().unwrap();

    let mut client = mcp(&shop, &["--no-vectors"]);
    let is_waiting = |status: Value| status["updating"].to_string().contains("waiting");
    eventually(|| is_waiting(status(&mut client)));
    client.call("magento_index", json!({ "action": "stop" })).unwrap();
    eventually(|| status(&mut client)["fault"].is_string());
    assert_holds(&client.call("magento_stats", json!({})).unwrap().text, &["was stopped"]);

    lock.unlock().unwrap();
    client.call("magento_index", json!({})).unwrap();
    assert_holds(&observers(&mut built(client)), &["award_points"]);
}

#[test]
fn vectors_come_after_and_equal_those_of_a_plain_build() {
    let shop = Shop::new();
    let mut client = built(mcp(&shop, &[]));
    shop.edit(EVENTS, "award_points", "grant_points");
    eventually(|| observers(&mut client).contains("grant_points"));
    eventually(|| {
        status(&mut client)["vectors"] == true && !shop.snapshot.join(".vectors").exists()
    });

    shop.run(&["index", "-o", "plain"]).succeeds();
    assert_eq!(manifest(&shop.snapshot), manifest(&shop.beside("plain")));
}

#[test]
fn without_a_model_it_serves_all_but_vectors() {
    let shop = Shop::new();
    let mut client = built(mcp(&shop, &["--model", "no such model"]));
    eventually(|| status(&mut client)["vectors_fault"].is_string());
    let said = client.call("magento_index", json!({ "action": "status" })).unwrap().text;
    assert_holds(&said, &["without vectors", "No vectors: ", "no such model"]);

    shop.edit(EVENTS, "award_points", "grant_points");
    eventually(|| observers(&mut client).contains("grant_points"));
}

#[test]
fn several_on_one_shop_share_one_writer() {
    let shop = Shop::new();
    let mut first = built(mcp(&shop, &["--no-vectors"]));
    let mut second = mcp(&shop, &["--no-vectors"]);
    eventually(|| status(&mut second)["follows"] == true);
    assert_eq!(status(&mut first)["follows"], false);

    shop.edit(EVENTS, "award_points", "grant_points");
    eventually(|| observers(&mut second).contains("grant_points"));
    assert!(first.hang_up().unwrap().success());
    shop.edit(EVENTS, "grant_points", "share_points");
    eventually(|| observers(&mut second).contains("share_points"));
    assert_eq!(status(&mut second)["follows"], false);
}

#[test]
fn a_second_server_waits_for_the_update_of_the_first() {
    let shop = Shop::new();
    let _first = built(mcp(&shop, &["--no-vectors"]));
    let mut second = mcp(&shop, &["--no-vectors"]);
    eventually(|| status(&mut second)["follows"] == true);
    eventually(|| status(&mut second)["updating"].is_null());

    shop.write(".git/index.lock", "").edit(EVENTS, "award_points", "grant_points");
    eventually(|| status(&mut second)["updating"] == "by another magesnap");
    shop.remove(".git/index.lock");
    let answer = observers(&mut second);
    assert!(answer.contains("grant_points") || answer.contains("under way"), "{answer}");

    shop.write("magesnap.toml", "ignore = 7.5");
    eventually(|| status(&mut second)["fault"].is_string());
    assert_holds(&observers(&mut second), &["outdated", "magesnap.toml", "grant_points"]);
}

#[test]
fn only_the_added_tools_write_and_no_batch_reaches_them() {
    let shop = Shop::new();
    let mut client = built(mcp(&shop, &["--no-vectors"]));
    let listing = client.request("tools/list", json!({})).unwrap();
    assert!(listing.to_string().len() < 30 * 1024);
    let tools = listing["tools"].as_array().unwrap().iter();
    let writers = tools.filter(|tool| tool["annotations"]["readOnlyHint"] != true);
    assert_eq!(
        Vec::from_iter(writers.map(|tool| &tool["name"])),
        ["magento_index", "magento_rename", "magento_describe", "rector_process"]
    );

    let batch = json!({ "queries": [{ "tool": "magento_describe" }] });
    assert_holds(&client.call("magento_batch", batch).unwrap().text, &["call it alone"]);
    for path in ["..", "app/../../snapshot", "absent", shop.snapshot.to_str().unwrap()] {
        assert!(client.call("magento_index", json!({ "path": path })).unwrap().is_error, "{path}");
    }
    for path in ["app/code", shop.root.to_str().unwrap()] {
        assert!(!client.call("magento_index", json!({ "path": path })).unwrap().is_error, "{path}");
    }
}

#[test]
fn the_reference_has_every_tool_that_it_lists() {
    let shop = Shop::empty();
    let listing = mcp(&shop, &["--no-vectors"]).request("tools/list", json!({})).unwrap();
    let reference = shop.run(&["tools"]).succeeds().out;
    for tool in listing["tools"].as_array().unwrap() {
        assert_holds(&reference, &[&format!("### `{}`", tool["name"].as_str().unwrap())]);
    }
    assert_holds(&shop.run(&["tools", "index"]).succeeds().out, &["start, status, stop"]);
}

#[test]
fn it_finds_the_shop_from_a_folder_inside() {
    let shop = Shop::new();
    shop.write("magesnap.toml", "no-vectors = true\nignore = ['events.xml']");
    let mut command = shop.command("magesnap");
    command.env_remove("MAGENTO_ROOT").env_remove("MAGESNAP_SNAPSHOT");
    command.current_dir(shop.root.join("app/code/Teahouse/Loyalty/etc")).arg("mcp");
    let mut client = built(Client::connect(&mut command).unwrap());
    assert_holds(
        &client.call("magento_read", json!({ "path": EVENTS })).unwrap().text,
        &["ignored"],
    );
    assert!(shop.root.join(".magesnap/snapshot/manifest.json").is_file());
}

#[test]
fn a_folder_without_a_shop_is_told_in_the_answers() {
    let shop = Shop::empty();
    let mut client = mcp(&shop, &["--no-vectors"]);
    eventually(|| status(&mut client)["fault"].is_string());
    let reply = client.call("magento_stats", json!({})).unwrap();
    assert!(reply.is_error && reply.text.contains("no Magento component"), "{reply:?}");
    assert!(!shop.snapshot.exists());
    shop.run(&["mcp", "absent"]).fails_naming("absent");
}
