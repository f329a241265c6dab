//! Damaged snapshots and hostile archives are refused, and never give a wrong answer or a crash.

use std::fs;
use std::io::Read;
use std::path::Path;

use magesnap_tests::Client;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tar::EntryType;

use crate::support::running::{EVENTS, observers_question, published_observers};
use crate::support::{Outcome, Shop, copy_tree, fixture};

type Entry = (String, EntryType, Vec<u8>);

/// A folder with no shop, and a copy of the fixture's snapshot.
fn served_copy() -> Shop {
    let shop = Shop::empty();
    copy_tree(&fixture().shop.snapshot, &shop.snapshot);
    shop
}

fn flipped(bytes: &[u8], at: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[at] ^= 0x55;
    bytes
}

#[test]
fn any_damaged_blob_gives_the_right_answer_or_an_error() {
    let shop = served_copy();
    let questions = [
        ("find_observer", observers_question()),
        ("grep", json!({ "pattern": "addProduct" })),
        ("search", json!({ "query": "points" })),
    ];
    let mut refusals = 0;
    for (number, blob) in fs::read_dir(shop.snapshot.join("blobs")).unwrap().enumerate() {
        let path = blob.unwrap().path();
        let sound = fs::read(&path).unwrap();
        match number % 4 {
            0 => fs::write(&path, flipped(&sound, 16)),
            1 => fs::write(&path, flipped(&sound, sound.len() / 2)),
            2 => fs::write(&path, &sound[..sound.len() / 2]),
            _ => fs::remove_file(&path),
        }
        .unwrap();
        shop.run(&["snapshot", "verify", "snapshot"]).fails_naming("blob");
        let mut client = Client::connect(&mut shop.command("magesnap-server")).unwrap();
        for (tool, arguments) in &questions {
            let reply = client.call(tool, arguments.clone()).unwrap();
            if reply.is_error {
                assert!(reply.text.contains("build or load the snapshot again"), "{reply:?}");
                refusals += 1;
            } else {
                assert_eq!(reply.text, fixture().text(tool, arguments.clone()));
            }
        }
        assert!(client.hang_up().unwrap().success());
        fs::write(&path, sound).unwrap();
    }
    assert!(refusals >= questions.len());
}

#[test]
fn a_bad_manifest_is_refused_by_every_reader() {
    let shop = served_copy();
    let path = shop.snapshot.join("manifest.json");
    let sound = fs::read_to_string(&path).unwrap();
    let mut escaping: Value = serde_json::from_str(&sound).unwrap();
    escaping["linked"][0]["sha256"] = "../manifest.json".into();
    for (manifest, cause) in [
        ("", "not a valid manifest"),
        (&sound[..sound.len() / 2], "not a valid manifest"),
        ("[]", "not a valid manifest"),
        (&"{\"a\":".repeat(100_000), "not a valid manifest"),
        (&escaping.to_string(), "is not a digest"),
        (r#"{"format": 7341}"#, "has format 7341, but this build reads up to format 2"),
    ] {
        fs::write(&path, manifest).unwrap();
        shop.run(&["snapshot", "verify", "snapshot"]).fails_naming(cause);
        shop.run(&["snapshot", "info", "snapshot"]).fails_naming(cause);
        Outcome::run(&mut shop.command("magesnap-server")).fails_naming(cause);
    }
}

/// A shop whose snapshot is the fixture's, with the archive `name` of a later one beside it.
fn with_update(name: &str) -> Shop {
    let shop = Shop::new();
    copy_tree(&fixture().shop.snapshot, &shop.snapshot);
    shop.edit(EVENTS, "award_points", "grant_points");
    shop.run(&["snapshot", "save", name, "--snapshot", "later", "--no-vectors"]).succeeds();
    shop
}

#[track_caller]
fn assert_refused(shop: &Shop, archive: &str) {
    shop.run(&["snapshot", "verify", archive]).fails_naming(archive);
    shop.run(&["snapshot", "load", archive]).fails_naming(archive);
    assert!(published_observers(shop).contains("award_points"));
}

#[test]
fn a_broken_download_leaves_the_snapshot_alone() {
    for name in ["later.tar.zst", "later.tar.gz"] {
        let shop = with_update(name);
        let sound = fs::read(shop.beside(name)).unwrap();
        let (half, altered) = (sound.len() / 2, flipped(&sound, sound.len() / 2));
        for bytes in [&[], &sound[..half], &sound[..sound.len() - 1], &altered, b"<html>Sign in"] {
            fs::write(shop.beside(name), bytes).unwrap();
            assert_refused(&shop, name);
        }
    }
}

#[test]
fn an_archive_holds_its_manifests_blobs_and_nothing_else() {
    let shop = with_update("later.tar");
    let mut entries = unpack(&shop.beside("later.tar"));
    let last = entries.pop().unwrap();
    let (name, _, bytes) = &last;
    let file = |name: &str, bytes: &[u8]| (name.to_owned(), EntryType::Regular, bytes.to_vec());
    for rest in [
        vec![],
        vec![file(name, &flipped(bytes, 100))],
        vec![file(name, &[bytes, &b"more"[..]].concat())],
        vec![(name.clone(), EntryType::Symlink, Vec::new())],
        vec![(name.clone(), EntryType::Link, Vec::new())],
        vec![last.clone(), last.clone()],
        vec![last.clone(), file("../escaped", b"x")],
        vec![last.clone(), file("blobs/../../escaped", b"x")],
        vec![last.clone(), file("manifest.json", b"{}")],
    ] {
        pack(&shop.beside("hostile.tar"), entries.iter().chain(&rest));
        assert_refused(&shop, "hostile.tar");
        assert!(!shop.beside("escaped").exists());
    }
    pack(&shop.beside("repacked.tar"), entries.iter().chain([&last]));
    shop.run(&["snapshot", "load", "repacked.tar"]).succeeds();
    assert!(published_observers(&shop).contains("grant_points"));
}

/// Either can claim any size, so neither may be read into memory.
#[test]
fn long_names_are_refused_and_pax_headers_passed_over() {
    let shop = with_update("later.tar");
    let entries = unpack(&shop.beside("later.tar"));
    let load_after = |kind, bytes: &[u8]| {
        let header = ("extension".to_owned(), kind, bytes.to_vec());
        pack(&shop.beside("extended.tar"), [&header].into_iter().chain(&entries));
        shop.run(&["snapshot", "load", "extended.tar"])
    };
    load_after(EntryType::GNULongName, b"manifest.json\0").fails_naming("not a plain file");
    load_after(EntryType::XHeader, b"14 path=other\n").succeeds();
}

fn unpack(archive: &Path) -> Vec<Entry> {
    let mut archive = tar::Archive::new(fs::File::open(archive).unwrap());
    let entries = archive.entries().unwrap().map(Result::unwrap).map(|mut entry| {
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        (entry.path().unwrap().display().to_string(), EntryType::Regular, bytes)
    });
    entries.collect()
}

/// Writes the names itself, since the `tar` crate refuses hostile ones.
fn pack<'a>(archive: &Path, entries: impl Iterator<Item = &'a Entry>) {
    let mut builder = tar::Builder::new(fs::File::create(archive).unwrap());
    for (name, kind, bytes) in entries {
        let mut header = tar::Header::new_ustar();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(*kind);
        header.set_size(bytes.len() as u64);
        header.set_cksum();
        builder.append(&header, bytes.as_slice()).unwrap();
    }
    builder.finish().unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Whatever a manifest claims of sizes, roles and counts, a reader answers or refuses.
    #[test]
    fn no_value_in_a_manifest_makes_a_reader_panic(
        place in any::<prop::sample::Index>(),
        value in prop::sample::select(&["0", "1", "18446744073709551615", "\"\"", "\"text\"", "null", "[]"][..]),
    ) {
        let shop = served_copy();
        let path = shop.snapshot.join("manifest.json");
        let mut manifest = fs::read_to_string(&path).unwrap();
        let values = regex::Regex::new(r#": (\d+|"[^"]*")"#).unwrap();
        let values = Vec::from_iter(values.captures_iter(&manifest).map(|found| found.get(1).unwrap().range()));
        manifest.replace_range(place.get(&values).clone(), value);
        fs::write(&path, manifest).unwrap();
        for line in ["snapshot info snapshot", "snapshot verify snapshot", "search points", "stats"] {
            let outcome = shop.run(&Vec::from_iter(line.split(' ')));
            prop_assert!(matches!(outcome.code, Some(0 | 1)) && !outcome.err.contains("panicked"), "{outcome:#?}");
        }
    }
}
