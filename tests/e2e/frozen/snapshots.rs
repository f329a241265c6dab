//! Every command that takes a snapshot takes those that releases wrote.

use std::collections::BTreeSet;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::samples::{ARCHIVE, manifest_of, sample_shop, samples};
use crate::support::{assert_holds, manifest};

#[test]
fn a_sample_is_whole_and_keeps_its_id() {
    for sample in samples() {
        let digest = Sha256::digest(manifest(&sample.shop.snapshot));
        let id: String = digest[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        let verify = |path| sample.shop.run(&["snapshot", "verify", path]).succeeds().out;
        assert_holds(&verify("snapshot"), &[&id, "whole"]);
        assert_holds(&verify(ARCHIVE), &["whole"]);
    }
}

#[test]
fn an_archive_loads_and_holds_the_same_shop_as_its_folder() {
    for sample in samples() {
        let run = |arguments: &[&str]| sample.shop.run(arguments).succeeds().out;
        run(&["snapshot", "load", ARCHIVE, "-o", "loaded"]);
        for copy in [ARCHIVE, "loaded"] {
            let diff = run(&["snapshot", "diff", "snapshot", copy, "--format", "json"]);
            assert_eq!(serde_json::from_str::<Value>(&diff).unwrap()["total"], 0, "{diff}");
        }
        let [folder, loaded] = ["snapshot", "loaded"]
            .map(|dir| run(&["query", "explain", "name=Cart", "--snapshot", dir]));
        assert_eq!(folder, loaded);
    }
}

#[test]
fn a_build_from_a_sample_equals_one_from_nothing() {
    let shop = sample_shop();
    let expected = manifest(&shop.index().snapshot);
    for (number, sample) in samples().iter().enumerate() {
        for name in ["snapshot", ARCHIVE] {
            let (base, output) = (sample.shop.beside(name), format!("{number}-from-{name}"));
            shop.run(&["index", "--no-vectors", "--base", base.to_str().unwrap(), "-o", &output])
                .succeeds();
            assert_eq!(manifest(&shop.beside(&output)), expected);
        }
    }
}

/// Vectors differ a little between processors, so these builds cannot be compared by their bytes.
#[test]
fn a_build_with_vectors_starts_from_a_sample() {
    for sample in samples() {
        let run = |arguments: &[&str]| sample.shop.run(arguments).succeeds().out;
        run(&["index", "--base", "snapshot", "-o", "rebuilt"]);
        let query = "birthday present ribbon surcharge";
        let found = run(&["search", query, "--snapshot", "rebuilt"]);
        assert_holds(&found, &["WrappingFee.php"]);
    }
}

#[test]
fn each_role_that_this_build_writes_has_a_sample_of_its_format() {
    let roles = |manifest: Value| {
        let roles = manifest["capabilities"].as_array().unwrap().iter();
        Vec::from_iter(roles.map(|role| format!("{role} in format {}", manifest["format"])))
    };
    let sampled = samples().iter().flat_map(|sample| roles(manifest_of(&sample.shop.snapshot)));
    let sampled: BTreeSet<String> = sampled.collect();
    let mut written = roles(manifest_of(&samples()[0].shop.beside("fresh")));
    written.retain(|role| !sampled.contains(role));
    assert!(written.is_empty(), "add a sample (see docs/compatibility.md) for {written:#?}");
}
