//! `magesnap watch`.

use std::time::Duration;
use std::{fs, thread};

use crate::support::running::{EVENTS, Running, eventually, published_observers};
use crate::support::{Shop, assert_holds, config, copy_tree, manifest};

fn watch(shop: &Shop, flags: &[&str]) -> Running {
    Running::start(shop.command("magesnap").args(["watch", "--no-vectors"]).args(flags))
}

fn observer(name: &str) -> String {
    let observer = format!(r#"<observer name="{name}" instance="Teahouse\Any"/>"#);
    config(&format!(r#"<event name="checkout_order_placed">{observer}</event>"#))
}

fn is_switched_off(shop: &Shop) -> bool {
    let snapshot = shop.snapshot.to_str().unwrap();
    let question = ["query", "find_observer", "eventName=checkout_order_placed", "--json"];
    let answer = shop.run(&[&question[..], &["--snapshot", snapshot]].concat()).succeeds().out;
    let answer: serde_json::Value = serde_json::from_str(&answer).unwrap();
    !answer["results"].to_string().contains(EVENTS)
}

fn follows_every_kind_of_change(flags: &[&str]) {
    let shop = Shop::new();
    let watch = watch(&shop, flags);
    let shows = |name| published_observers(&shop).contains(name);
    watch.says("Indexed");

    shop.edit(EVENTS, "award_points", "grant_points");
    eventually(|| shows("grant_points"));
    shop.add_module("Teahouse_Fresh", &[("etc/events.xml", &observer("in_a_new_module"))]);
    eventually(|| shows("in_a_new_module"));

    // As a switch of branches does.
    shop.remove("app/code/Teahouse/Fresh/etc/events.xml");
    fs::rename(shop.root.join("app/code/Teahouse/Loyalty/etc"), shop.beside("old")).unwrap();
    copy_tree(&shop.beside("old"), &shop.root.join("app/code/Teahouse/Loyalty/etc"));
    eventually(|| !shows("in_a_new_module") && shows("grant_points"));
    shop.edit(EVENTS, "grant_points", "in_a_replaced_folder");
    eventually(|| shows("in_a_replaced_folder"));

    shop.write(".magesnapignore", EVENTS);
    eventually(|| !shows("in_a_replaced_folder"));
    shop.remove(".magesnapignore");
    eventually(|| shows("in_a_replaced_folder"));

    shop.write("magesnap.toml", "ignore = ['**/Loyalty/etc/events.xml']");
    eventually(|| !shows("in_a_replaced_folder"));
    shop.remove("magesnap.toml");
    eventually(|| shows("in_a_replaced_folder"));

    // Files that the walk reads, and does not list.
    let before = manifest(&shop.snapshot);
    shop.write("vendor/composer/autoload_files.php", "<?php return [];");
    eventually(|| manifest(&shop.snapshot) != before);
    shop.remove("vendor/composer/autoload_files.php");
    shop.write("app/etc/env.php", "<?php return ['modules' => ['Teahouse_Loyalty' => 0]];");
    eventually(|| is_switched_off(&shop));
}

#[test]
fn file_events_bring_every_kind_of_change() {
    follows_every_kind_of_change(&[]);
}

#[test]
fn polling_brings_every_kind_of_change() {
    follows_every_kind_of_change(&["--poll"]);
}

#[cfg(unix)]
#[test]
fn a_linked_package_is_watched_where_it_lies() {
    let shop = Shop::new();
    let (link, package) = (shop.root.join("app/code/Teahouse/Loyalty"), shop.beside("loyalty"));
    fs::rename(&link, &package).unwrap();
    std::os::unix::fs::symlink(&package, &link).unwrap();
    let watch = watch(&shop, &[]);
    watch.says("Indexed");

    fs::write(package.join("etc/events.xml"), observer("from_outside")).unwrap();
    eventually(|| published_observers(&shop).contains("from_outside"));
    fs::rename(&package, shop.beside("away")).unwrap();
    eventually(|| !published_observers(&shop).contains("from_outside"));
    fs::rename(shop.beside("away"), &package).unwrap();
    eventually(|| published_observers(&shop).contains("from_outside"));
    fs::remove_file(&link).unwrap();
    eventually(|| !published_observers(&shop).contains("from_outside"));
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_watched_where_it_lies() {
    let shop = Shop::new();
    let (link, shared) = (shop.root.join("app/etc/config.php"), shop.beside("config.php"));
    fs::rename(&link, &shared).unwrap();
    std::os::unix::fs::symlink(&shared, &link).unwrap();
    let watch = watch(&shop, &[]);
    watch.says("Indexed");

    assert!(!is_switched_off(&shop));
    shop.edit("app/etc/config.php", "'Teahouse_Loyalty' => 1", "'Teahouse_Loyalty' => 0");
    eventually(|| is_switched_off(&shop));
}

#[cfg(unix)]
#[test]
fn the_root_may_be_replaced_or_lead_elsewhere() {
    let mut shop = Shop::new();
    shop.snapshot = shop.root.join(".magesnap/snapshot");
    let release = |name: &str| {
        let next = Shop::new();
        next.write(EVENTS, observer(name));
        copy_tree(&next.root, &shop.beside(name));
        shop.beside(name)
    };
    let shows = |name| published_observers(&shop).contains(name);
    let watch = watch(&shop, &[]);
    watch.says("Indexed");

    fs::rename(&shop.root, shop.beside("first")).unwrap();
    watch.says("The update failed");
    fs::rename(release("second"), &shop.root).unwrap();
    eventually(|| shows("second"));

    fs::rename(&shop.root, shop.beside("second")).unwrap();
    watch.says("The update failed");
    for name in ["third", "fourth"] {
        std::os::unix::fs::symlink(release(name), shop.beside("next")).unwrap();
        fs::rename(shop.beside("next"), &shop.root).unwrap();
        eventually(|| shows(name));
    }
    shop.edit(EVENTS, "fourth", "edited");
    eventually(|| shows("edited"));
}

#[cfg(unix)]
#[test]
fn no_lock_is_taken_through_a_link() {
    for name in [".watch", ".update"] {
        let shop = Shop::new();
        fs::create_dir(&shop.snapshot).unwrap();
        fs::write(shop.beside("diary"), "kept").unwrap();
        std::os::unix::fs::symlink(shop.beside("diary"), shop.snapshot.join(name)).unwrap();
        shop.run(&["watch", "--no-vectors"]).fails_naming(name);
        assert_eq!(fs::read_to_string(shop.beside("diary")).unwrap(), "kept");
    }
}

#[test]
fn a_switch_of_branches_is_one_build() {
    let shop = Shop::new();
    let watch = watch(&shop, &[]);
    watch.says("Indexed");

    shop.write(".git/index.lock", "").edit(EVENTS, "award_points", "grant_points");
    thread::sleep(Duration::from_secs(1));
    shop.add_module("Teahouse_Fresh", &[("etc/events.xml", &observer("in_a_new_module"))]);
    shop.remove(".git/index.lock");
    watch.says("Indexed");
    let observers = published_observers(&shop);
    assert!(observers.contains("grant_points") && observers.contains("in_a_new_module"));
}

#[test]
fn a_failed_update_keeps_the_snapshot_and_the_watch() {
    let shop = Shop::new();
    let watch = watch(&shop, &[]);
    watch.says("Indexed");

    shop.write("magesnap.descriptions.json", "{");
    assert_holds(&watch.says("The update failed"), &["magesnap.descriptions.json"]);
    assert_holds(&published_observers(&shop), &["award_points"]);
    shop.edit(EVENTS, "award_points", "grant_points").remove("magesnap.descriptions.json");
    eventually(|| published_observers(&shop).contains("grant_points"));
}

#[test]
fn a_second_watch_takes_over_when_the_first_ends() {
    let shop = Shop::new();
    let first = watch(&shop, &[]);
    first.says("Indexed");
    let second = watch(&shop, &[]);
    second.says("Another magesnap");

    drop(first);
    shop.edit(EVENTS, "award_points", "grant_points");
    second.says("Watching");
    eventually(|| published_observers(&shop).contains("grant_points"));
}

#[test]
fn what_is_no_shop_is_not_watched() {
    let shop = Shop::empty();
    shop.run(&["watch"]).fails_naming("no Magento component");
    assert!(!shop.snapshot.exists());
}
