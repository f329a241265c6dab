//! `magesnap snapshot save`, `load`, `info` and `verify`, when all goes well.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Shop, assert_holds, fixture};

fn save(name: &str, beside: &Shop) -> String {
    let archive = beside.beside(name).to_str().unwrap().to_owned();
    fixture().shop.run(&["snapshot", "save", &archive, "--no-index"]).succeeds();
    archive
}

#[test]
fn each_kind_of_archive_serves_without_the_shop() {
    for name in ["shop.tar.zst", "shop.tar.gz", "shop.tgz", "shop.tar"] {
        let container = Shop::empty();
        let archive = save(name, &container);
        assert_holds(&container.run(&["snapshot", "verify", &archive]).succeeds().out, &["whole"]);
        container.run(&["snapshot", "load", &archive]).succeeds();
        let question = json!({ "methodName": "Cart::addProduct" });
        let answer = container.serve_with(&[]).call("find_method", question.clone());
        assert_eq!(answer.text, fixture().text("find_method", question));
    }
}

#[test]
fn equal_snapshots_give_equal_archives() {
    let other = Shop::new();
    let theirs = other.beside("theirs.tar.zst");
    other.run(&["snapshot", "save", theirs.to_str().unwrap(), "--no-vectors"]).succeeds();
    assert!(fs::read(theirs).unwrap() == fs::read(save("ours.tar.zst", &other)).unwrap());
}

#[test]
fn info_needs_only_the_head_of_an_archive() {
    let shop = Shop::empty();
    let archive = save("shop.tar", &shop);
    let bytes = fs::read(&archive).unwrap();
    fs::write(&archive, &bytes[..bytes.len() / 2]).unwrap();

    let info = shop.run(&["snapshot", "info", &archive, "--json"]).succeeds().out;
    let info: Value = serde_json::from_str(&info).unwrap();
    let stats = fixture().json("stats", json!({}));
    assert_eq!((&info["id"], &info["counts"]), (&stats["id"], &stats["counts"]));
    assert_eq!((&info["format"], &info["model"]), (&json!(2), &Value::Null));
    shop.run(&["snapshot", "verify", &archive]).fails_naming("not a whole snapshot archive");
}

#[test]
fn an_unknown_ending_is_refused_before_the_build() {
    let shop = Shop::new();
    shop.run(&["snapshot", "save", "shop.zip"]).fails_naming(".tar.zst");
    assert!(!shop.snapshot.exists());
}
