//! A writer changes no file but its own, and shows its own to nobody whom the umask shuts out.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::support::{Outcome, Shop, fixture, manifest};

const INDEX: &[&str] = &["index", "--no-vectors"];
const LOAD: &[&str] = &["snapshot", "load", "shop.tar"];
const SAVE: &[&str] = &["snapshot", "save", "shop.tar", "--no-index"];
const THEIRS: &str = r#"{"name": "theirs"}"#;

/// A shop that has no snapshot yet, with `shop.tar` beside it.
fn shop_with_archive() -> Shop {
    let shop = Shop::new();
    let archive = shop.beside("shop.tar");
    fixture().shop.run(&["snapshot", "save", archive.to_str().unwrap(), "--no-index"]).succeeds();
    shop
}

#[test]
fn no_link_of_the_checkout_is_written_through() {
    let shop = shop_with_archive();
    let (folder, file) = (shop.beside("outside"), shop.beside("outside/file"));
    fs::create_dir(&folder).unwrap();
    fs::write(&file, THEIRS).unwrap();
    for (name, target) in [
        (".magesnap", &folder),
        (".magesnap/snapshot", &folder),
        (".magesnap/snapshot/blobs", &folder),
        (".magesnap/snapshot/.drafts", &folder),
        (".magesnap/snapshot/.resume", &folder),
        (".magesnap/snapshot/.lock", &file),
        (".magesnap/snapshot/.lock", &folder.join("absent")),
        (".magesnap/snapshot/manifest.json", &file),
    ] {
        let link = shop.write(".magesnap/file", "").remove(".magesnap").root.join(name);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(target, &link).unwrap();
        for writer in [INDEX, LOAD] {
            Outcome::run(shop.command("magesnap").env_remove("MAGESNAP_SNAPSHOT").args(writer))
                .fails_naming(&format!("{name} is a link"));
        }
        fs::remove_file(link).unwrap();
    }
    symlink(&folder, shop.root.join("build")).unwrap();
    shop.run(&["index", "-o", "shop/build/"]).fails_naming("build is a link");
    shop.run(&["snapshot", "save", "shop/build/shop.tar"]).fails_naming("build is a link");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(&file).unwrap(), THEIRS);

    // This link is the user's.
    symlink(&folder, &shop.snapshot).unwrap();
    assert_eq!(manifest(&shop.index().snapshot), manifest(&folder));
}

#[test]
fn a_foreign_file_with_a_snapshots_name_is_refused() {
    let shop = shop_with_archive();
    let digest = format!("blobs/{}", "a".repeat(64));
    for (name, content) in [
        ("manifest.json", THEIRS),
        ("manifest.json", r#"{"format": 2}"#),
        ("manifest.json", "no JSON"),
        (&digest, THEIRS),
        ("blobs", THEIRS),
        (".drafts/1", THEIRS),
        (".resume/cv.txt", THEIRS),
    ] {
        let file = shop.snapshot.join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, content).unwrap();
        for writer in [INDEX, LOAD, &["query", "stats", "--fresh"]] {
            shop.run(writer).fails_naming("is no part of a snapshot");
        }
        assert_eq!(fs::read_to_string(file).unwrap(), content);
        assert_eq!(fs::read_dir(&shop.snapshot).unwrap().count(), 1, "{name}");
        fs::remove_dir_all(&shop.snapshot).unwrap();
    }
}

#[test]
fn a_damaged_manifest_is_replaced_and_other_files_stay() {
    let shop = Shop::new();
    let sound = manifest(&shop.index().snapshot);
    let files = ["notes.txt", ".lock", ".drafts/letter.txt", ".resume/cv.txt"];
    for file in files.map(|name| shop.snapshot.join(name)) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, THEIRS).unwrap();
    }
    fs::write(shop.snapshot.join("manifest.json"), &sound[..sound.len() / 2]).unwrap();
    assert_eq!(manifest(&shop.index().snapshot), sound);
    for name in files {
        assert_eq!(fs::read_to_string(shop.snapshot.join(name)).unwrap(), THEIRS, "{name}");
    }
}

#[test]
fn a_folder_of_the_shop_cannot_take_the_snapshot() {
    let shop = Shop::new();
    shop.run(&["index", "-o", "shop/app/code"]).fails_naming("would drop out of the index");
    assert!(!shop.root.join("app/code/.lock").exists());
    for _ in 0..2 {
        shop.run(&["index", "--no-vectors", "-o", "shop/app/snapshot"]).succeeds();
    }
    assert_eq!(manifest(&shop.root.join("app/snapshot")), manifest(&fixture().shop.snapshot));
}

#[test]
fn save_replaces_only_an_archive() {
    let shop = shop_with_archive();
    fs::write(shop.beside("db.sql.gz"), THEIRS).unwrap();
    shop.run(&["snapshot", "save", "db.sql.gz"]).fails_naming("db.sql.gz is no part of a snapshot");
    assert_eq!(fs::read_to_string(shop.beside("db.sql.gz")).unwrap(), THEIRS);
    assert!(!shop.snapshot.exists());
    shop.index().run(SAVE).succeeds();
}

#[test]
fn the_next_writer_removes_a_dead_writers_draft() {
    let shop = Shop::new();
    let (dead, live) = (shop.beside(".magesnap-draft-dead"), shop.beside(".magesnap-draft-live"));
    fs::write(&dead, "Half an archive").unwrap();
    let writer = fs::File::create(&live).unwrap();
    writer.lock().unwrap();
    shop.index().run(SAVE).succeeds();
    assert!(!dead.exists() && live.exists());
}

#[test]
fn every_file_follows_the_umask() {
    let shop = Shop::new();
    let base = fixture().shop.snapshot.to_str().unwrap();
    for (umask, mode) in [("077", 0o600), ("002", 0o664)] {
        for writer in [INDEX, &["index", "--no-vectors", "--base", base], LOAD] {
            let under_umask = |arguments: &[&str]| {
                let magesnap = shop.command("magesnap");
                let mut shell = Command::new("sh");
                shell.args(["-c", r#"umask "$0" && exec "$@""#, umask]);
                shell.arg(magesnap.get_program()).args(arguments).current_dir(shop.beside(""));
                shell.envs(magesnap.get_envs().filter_map(|(name, value)| Some((name, value?))));
                Outcome::run(&mut shell).succeeds();
            };
            under_umask(writer);
            fs::remove_file(shop.beside("shop.tar")).ok();
            under_umask(SAVE);
            let blobs = fs::read_dir(shop.snapshot.join("blobs")).unwrap();
            let others = [shop.snapshot.join("manifest.json"), shop.beside("shop.tar")];
            for file in blobs.map(|blob| blob.unwrap().path()).chain(others) {
                assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, mode, "{file:?}");
            }
            fs::remove_dir_all(&shop.snapshot).unwrap();
        }
    }
}
