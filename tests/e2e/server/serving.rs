//! A server while snapshots and files change, and a server of several shops.

use std::fs;

use magesnap_tests::Client;
use serde_json::json;

use crate::support::running::{EVENTS, eventually, observers, observers_question};
use crate::support::{Outcome, Shop, assert_holds, copy_tree, fixture};

fn connect(shop: &Shop, arguments: &[&str]) -> Client {
    Client::connect(shop.command("magesnap-server").args(arguments)).unwrap()
}

#[test]
fn a_new_snapshot_is_served_without_a_restart() {
    let shop = Shop::new();
    let mut client = connect(shop.index(), &[]);
    for (old, new) in [("award_points", "grant_points"), ("grant_points", "award_points")] {
        shop.edit(EVENTS, old, new).index();
        eventually(|| observers(&mut client).contains(new));
    }
}

#[test]
fn a_damaged_snapshot_does_not_replace_a_sound_one() {
    let shop = Shop::new();
    let log = shop.beside("log");
    let mut command = shop.index().command("magesnap-server");
    let mut client = Client::connect(command.stderr(fs::File::create(&log).unwrap())).unwrap();
    let complains = |of| eventually(|| fs::read_to_string(&log).unwrap().contains(of));

    shop.edit(EVENTS, "award_points", "grant_points");
    shop.run(&["index", "--no-vectors", "-o", "next"]).succeeds();
    fs::copy(shop.beside("next/manifest.json"), shop.beside("draft")).unwrap();
    fs::rename(shop.beside("draft"), shop.snapshot.join("manifest.json")).unwrap();
    complains("is missing");
    assert_holds(&observers(&mut client), &["award_points"]);

    fs::write(shop.snapshot.join("manifest.json"), "{\"format\":").unwrap();
    complains("not a valid manifest");
    assert_holds(&observers(&mut client), &["award_points"]);

    shop.index();
    eventually(|| observers(&mut client).contains("grant_points"));
}

#[test]
fn with_a_root_changed_files_are_marked_stale() {
    let shop = Shop::new();
    shop.index();
    let server = shop.serve_with(&["--root", "shop"]);
    let text = || server.text("find_observer", observers_question());
    server.shop.edit(EVENTS, "award_points", "award_points");
    assert!(!text().contains("stale"), "a new mtime is no change");

    server.shop.edit(EVENTS, "award_points", "grant_points");
    assert_holds(&text(), &["stale", EVENTS, "award_points"]);
    let answer = server.json("find_observer", observers_question());
    for result in answer["results"].as_array().unwrap() {
        assert_eq!(result["stale"] == true, result["file"] == EVENTS, "{result}");
    }
    server.shop.remove(EVENTS);
    assert_holds(&server.text("read", json!({ "path": EVENTS })), &["stale", "award_points"]);
    assert_holds(&server.text("stats", json!({})), &["Stale: 1 file"]);
}

#[test]
fn with_a_root_every_answer_tells_of_added_files() {
    const DI: &str = "app/code/Teahouse/Loyalty/etc/crontab/di.xml";
    let shop = Shop::new();
    shop.write(".gitignore", "scratch/").write("app/code/Teahouse/Loyalty/scratch/a.php", "");
    shop.index();
    let server = shop.serve_with(&["--root", "shop"]);
    let outdated = || server.json("find_observer", observers_question())["outdated"].to_string();
    for passed_over in ["scratch/b.php", ".idea/c.xml", "logo.png"] {
        server.shop.write(&format!("app/code/Teahouse/Loyalty/{passed_over}"), "");
    }
    assert_eq!(outdated(), "null");

    server.shop.write(DI, "<config/>").write("vendor/lab/new/composer.json", "{}");
    eventually(|| outdated().contains("vendor/lab/new"));
    assert_holds(&server.error("find_class", json!({ "className": "Zzz" })), &["outdated", DI]);
    server.shop.index();
    eventually(|| outdated() == "null");
}

#[test]
fn several_shops_are_asked_by_name() {
    let shop = Shop::new();
    copy_tree(&fixture().shop.snapshot, &shop.beside("live"));
    shop.edit(EVENTS, "award_points", "grant_points").index();
    let server = shop.serve_with(&["next=snapshot", "live=live", "--root", "live=shop"]);
    assert_eq!(server.column("list_snapshots", json!({}), "name"), ["next", "live"]);

    let of = |name| json!({ "eventName": "checkout_order_placed", "snapshot": name });
    assert_holds(&server.text("find_observer", observers_question()), &["grant_points"]);
    assert!(!server.text("find_observer", of("next")).contains("stale"));
    assert_holds(&server.text("find_observer", of("live")), &["stale", "award_points"]);
    assert_holds(&server.error("find_observer", of("last")), &["next, live"]);

    let listing = server.client.lock().unwrap().request("tools/list", json!({})).unwrap();
    for tool in listing["tools"].as_array().unwrap() {
        assert_eq!(tool["inputSchema"]["properties"]["snapshot"]["type"], "string", "{tool}");
    }
}

#[test]
fn names_that_do_not_add_up_are_wrong_usage() {
    let run =
        |line: &str| Outcome::run(fixture().shop.command("magesnap-server").args(line.split(' ')));
    for (line, cause) in [
        ("snapshot b=snapshot", "each need a name"),
        ("a=snapshot b=snapshot --root shop", "each need a name"),
        ("a=snapshot a=snapshot", "`a` is given twice"),
        ("a=snapshot --root b=shop", "no snapshot has that name"),
    ] {
        let outcome = run(line);
        assert!(outcome.code == Some(2) && outcome.err.contains(cause), "{outcome:#?}");
    }
    run("a=snapshot b=absent").fails_naming("absent");
    run("snapshot --root absent").fails_naming("absent");
}
