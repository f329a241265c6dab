//! A writer that is killed or runs out of space leaves the last snapshot whole, and no lock.

use std::time::Duration;
use std::{fs, thread};

use crate::support::running::{EVENTS, Running, published_observers};
use crate::support::{Shop, copy_tree, fixture, manifest};

const WRITERS: [&[&str]; 2] = [&["index", "--no-vectors"], &["snapshot", "load", "later.tar.zst"]];

/// A shop that has changed since the fixture's snapshot, with an archive of its new state.
fn changed_shop() -> Shop {
    let shop = Shop::new();
    shop.edit(EVENTS, "award_points", "grant_points");
    shop.write("vendor/kettle/module-catalog/Model/Added.php", "<?php class Added {}");
    shop.run(&["snapshot", "save", "later.tar.zst", "--snapshot", "later", "--no-vectors"])
        .succeeds();
    shop
}

fn restore(shop: &Shop) {
    fs::remove_dir_all(&shop.snapshot).ok();
    copy_tree(&fixture().shop.snapshot, &shop.snapshot);
}

#[track_caller]
fn assert_whole_and_writable(shop: &Shop, writer: &[&str]) {
    shop.run(&["snapshot", "verify", "snapshot"]).succeeds();
    shop.run(writer).succeeds();
    assert_eq!(manifest(&shop.snapshot), manifest(&shop.beside("later")));
}

#[test]
fn a_kill_at_any_point() {
    let shop = changed_shop();
    let blobs = || fs::read_dir(shop.snapshot.join("blobs")).unwrap().count();
    for writer in WRITERS {
        for landed in [0, 1, 4, 9] {
            restore(&shop);
            let enough = blobs() + landed;
            let mut process = Running::start(shop.command("magesnap").args(writer));
            while blobs() < enough && !process.has_ended() {
                thread::sleep(Duration::from_micros(200));
            }
            drop(process);
            assert!(published_observers(&shop).contains("_points"));
            assert_whole_and_writable(&shop, writer);
        }
    }
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk() {
    use std::process::Command;

    use crate::support::Outcome;

    let shop = changed_shop();
    let without_room = |arguments: &[&str]| {
        let magesnap = shop.command("magesnap");
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"trap "" XFSZ; ulimit -f 8; exec "$@""#, "sh"]);
        shell.arg(magesnap.get_program()).args(arguments).current_dir(shop.beside(""));
        shell.envs(magesnap.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Outcome::run(&mut shell).fails_naming("check the free space");
    };
    for writer in WRITERS {
        restore(&shop);
        without_room(writer);
        assert_eq!(manifest(&shop.snapshot), manifest(&fixture().shop.snapshot));
        assert_whole_and_writable(&shop, writer);
    }
    without_room(&["snapshot", "save", "later.tar.zst", "--no-index"]);
    shop.run(&["snapshot", "verify", "later.tar.zst"]).succeeds();
}
