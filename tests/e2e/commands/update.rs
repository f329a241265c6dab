//! Commands find their shop, and answer from it as it is now.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::running::{EVENTS, Running, published_observers};
use crate::support::{Outcome, Shop, assert_holds, config, manifest};

const QUESTION: [&str; 3] = ["query", "find_observer", "eventName=checkout_order_placed"];

/// Runs `magesnap` in `folder`, with no variable that names a shop or a snapshot.
fn run_in(shop: &Shop, folder: &Path, words: &[&str]) -> Outcome {
    let mut command = shop.command("magesnap");
    command.env_remove("MAGENTO_ROOT").env_remove("MAGESNAP_SNAPSHOT");
    Outcome::run(command.current_dir(folder).args(words))
}

#[test]
fn a_question_sees_the_edit_just_saved() {
    let shop = Shop::new();
    shop.index().edit(EVENTS, "award_points", "grant_points");
    assert_holds(&shop.run(&QUESTION).succeeds().out, &["grant_points"]);
    shop.write("docs/oolong.md", "Orders of oolong ship on Mondays.");
    assert_holds(&shop.run(&["search", "oolong"]).succeeds().out, &["docs/oolong.md"]);
    assert_holds(&shop.run(&["stats"]).succeeds().out, &["Model: none"]);
}

#[test]
fn a_named_snapshot_stays_as_it_is_unless_it_must_be_fresh() {
    let shop = Shop::new();
    shop.index().edit(EVENTS, "award_points", "grant_points");
    assert_holds(&published_observers(&shop), &["award_points"]);
    let mut by_variable = shop.command("magesnap");
    by_variable.env_remove("MAGENTO_ROOT").current_dir(&shop.root).args(QUESTION);
    assert_holds(&Outcome::run(&mut by_variable).out, &["award_points"]);

    let fresh = shop.run(&[&QUESTION[..], &["--snapshot", "snapshot", "--fresh"]].concat());
    assert_holds(&fresh.succeeds().out, &["grant_points"]);
}

#[test]
fn an_update_keeps_the_flags_of_the_build_and_follows_the_settings() {
    let shop = Shop::new();
    shop.write("docs/oolong.md", "Oolong").write(".team/sencha.md", "Sencha");
    shop.write("magesnap.toml", "notes = ['.team']");
    shop.run(&["index", "--no-vectors", "--ignore", "docs"]).succeeds();
    let before = manifest(&shop.snapshot);
    let finds = |word: &str| shop.run(&["search", word]).out.contains(&format!("{word}.md"));
    assert!(!finds("oolong") && finds("sencha"));
    assert_eq!(manifest(&shop.snapshot), before);
    shop.remove("magesnap.toml");
    assert!(!finds("oolong") && !finds("sencha"));
}

#[test]
fn an_update_embeds_with_the_snapshots_own_model() {
    let shop = Shop::new();
    shop.run(&["index", "--pooling", "cls"]).succeeds();
    shop.edit(EVENTS, "award_points", "grant_points");
    let mut offline = shop.command("magesnap");
    offline.env("HF_HOME", shop.beside("empty")).env("HF_HUB_OFFLINE", "1").args(QUESTION);
    assert_holds(&Outcome::run(&mut offline).succeeds().out, &["grant_points"]);
    shop.run(&["index", "--pooling", "cls", "--base", "snapshot", "-o", "plain"]).succeeds();
    assert_eq!(manifest(&shop.snapshot), manifest(&shop.beside("plain")));
}

#[test]
fn a_snapshot_that_cannot_be_updated_answers_with_a_warning() {
    let shop = Shop::new();
    shop.index().edit(EVENTS, "award_points", "grant_points");
    let failed =
        shop.run(&[&QUESTION[..], &["--vectors", "--model", "absent-model"]].concat()).succeeds();
    assert_holds(&failed.err, &["cannot be updated", "absent-model"]);
    assert_holds(&failed.out, &["stale", "award_points"]);

    let before = manifest(&shop.snapshot);
    assert_holds(&shop.remove("vendor").run(&QUESTION).succeeds().err, &["not updated", "vendor/"]);
    assert_eq!(manifest(&shop.snapshot), before);
}

#[test]
fn a_question_waits_for_another_writer() {
    let shop = Shop::new();
    shop.index().edit(EVENTS, "award_points", "grant_points");
    let lock = fs::File::create(shop.snapshot.join(".lock")).unwrap();
    lock.lock().unwrap();
    shop.run(&["index", "--no-vectors"]).fails_naming("another magesnap is writing");

    let query =
        Running::start(shop.command("magesnap").args(["search", "tea", "--log-level=debug"]));
    query.says("waiting");
    lock.unlock().unwrap();
    assert!(query.wait().success());
    assert_holds(&published_observers(&shop), &["grant_points"]);
}

#[test]
fn commands_find_the_shop_in_a_folder_of_the_repository() {
    const DI: &str = "app/code/Teahouse/Loyalty/etc/frontend/di.xml";
    let shop = Shop::new();
    shop.write(DI, config(r#"<preference for="Kettle\Checkout\Model\Cart" type="Lab\Gone"/>"#));
    let repository = shop.beside("");
    fs::create_dir(shop.beside(".git")).unwrap();
    run_in(&shop, &repository, &["index", "--no-vectors"]).succeeds();
    assert!(shop.root.join(".magesnap/snapshot/manifest.json").is_file());

    shop.edit(EVENTS, "award_points", "grant_points");
    for folder in [&repository, &shop.root.join("app/code/Teahouse/Loyalty")] {
        assert_holds(&run_in(&shop, folder, &QUESTION).succeeds().out, &["grant_points"]);
        let log = run_in(&shop, folder, &["check", "--format", "sarif"]).out;
        let log: Value = serde_json::from_str(&log).unwrap();
        let results = log["runs"][0]["results"].as_array().unwrap();
        let result = results.iter().find(|result| result["ruleId"] == "missing-class").unwrap();
        let location = &result["locations"][0]["physicalLocation"]["artifactLocation"];
        assert_eq!(location["uri"], format!("shop/{DI}"));
    }
}
