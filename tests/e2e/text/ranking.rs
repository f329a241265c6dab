//! The quality of the ranking, and the fit of its weights.

use std::fs;

use serde_json::{Value, json};

use super::search::with_vectors;
use crate::support::{Shop, assert_holds};

/// Model-labelled. No weight was fitted to them.
const QUERIES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/e2e/text/queries.jsonl");

fn fit(shop: &Shop, queries: &str) -> Value {
    serde_json::from_str(&shop.run(&["validate", queries, "--fit", "--json"]).succeeds().out)
        .unwrap()
}

fn signal<'a>(fit: &'a Value, name: &str) -> &'a Value {
    fit["signals"].as_array().unwrap().iter().find(|it| it["signal"] == name).unwrap()
}

/// A shop with an admin file and a storefront file for each tea, and queries that are each labelled
/// with the folder that `folder` gives for their number.
fn twins(folder: impl Fn(usize) -> &'static str) -> Shop {
    let (shop, mut queries) = (Shop::new(), String::new());
    shop.add_module("Acme_Pot", &[]);
    let teas = "assam bancha ceylon dragon earl gyokuro hojicha jasmine keemun lapsang";
    for (number, tea) in teas.split(' ').enumerate() {
        let path = |folder| format!("app/code/Acme/Pot/{folder}/Leaf{number}.php");
        for folder in ["Adminhtml", "Customers"] {
            shop.write(&path(folder), format!("<?php // {tea}"));
        }
        queries += &format!("{}\n", json!({ "query": tea, "relevant": [path(folder(number))] }));
    }
    fs::write(shop.beside("teas.jsonl"), queries).unwrap();
    shop.index();
    shop
}

#[test]
fn the_ranking_keeps_its_quality_on_the_fixture() {
    let scored = with_vectors().shop.run(&["validate", QUERIES, "--min-mrr", "0.85"]);
    assert_eq!(scored.code, Some(0), "{}", scored.out);
    assert!(!scored.err.contains("not in the snapshot"), "{}", scored.err);
}

#[test]
fn a_fit_learns_what_the_labels_have_in_common() {
    let shop = twins(|_| "Adminhtml");
    let fit = fit(&shop, "teas.jsonl");
    assert_eq!(
        (&fit["built_in"]["mrr"], &fit["cross_validated"]["mrr"]),
        (&json!(0.5), &json!(1.0))
    );
    let admin = signal(&fit, "UnaskedAdmin");
    assert!(admin["built_in"].as_f64() < Some(0.0) && admin["weight"].as_f64() > Some(0.0));
    let table = shop.run(&["validate", "teas.jsonl", "--fit"]).succeeds().out;
    assert_holds(&table, &["built-in weights", "0.500", "other queries", "1.000", "UnaskedAdmin"]);
}

/// The labels are half and half, so each fold's others lean against it.
#[test]
fn a_fit_is_scored_only_on_queries_that_it_has_not_seen() {
    let shop =
        twins(|number| if [0, 5, 1, 6, 2].contains(&number) { "Adminhtml" } else { "Customers" });
    let mrr = fit(&shop, "teas.jsonl")["cross_validated"]["mrr"].as_f64().unwrap();
    assert!(mrr < 0.7, "any one set of weights scores 0.75, but the folds scored {mrr}");

    fs::write(shop.beside("few.jsonl"), r#"{"query": "assam", "relevant": []}"#).unwrap();
    shop.run(&["validate", "few.jsonl", "--fit"]).fails_naming("at least 5 queries");
}
