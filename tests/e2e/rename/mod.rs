//! `magesnap rename`, its tool, and the writer.

mod classes;
mod conventions;
mod files;
mod ids;
mod members;
mod running;
mod unproved;
mod writer;

use std::fs;

use crate::support::club::{self, CLUB, tree};
use crate::support::{Outcome, Shop, assert_holds};

/// Renames in the club's shop, looks at the result, and renames back, which must restore every byte.
/// `holding` has files, in the club's folder unless they start with `app/`, each with pieces of it.
#[track_caller]
fn renamed(shop: &Shop, old: &str, new: &str, holding: &[(&str, &[&str])]) -> Outcome {
    let before = tree(&shop.root);
    let outcome = shop.run(&["rename", old, new, "--write"]).succeeds();
    for (path, pieces) in holding {
        let path =
            if path.starts_with("app/") { path.to_string() } else { format!("{CLUB}/{path}") };
        let text = fs::read_to_string(shop.root.join(&path));
        assert_holds(&text.unwrap_or_else(|_| panic!("no {path} after {outcome:#?}")), pieces);
    }
    shop.run(&["rename", new, old, "--write"]).succeeds();
    club::assert_same(&tree(&shop.root), &before);
    outcome
}

#[track_caller]
fn refused(shop: &Shop, cases: &[[&str; 3]]) {
    let before = tree(&shop.root);
    for [old, new, reason] in cases {
        shop.run(&["rename", old, new, "--write"]).fails_naming(reason);
    }
    club::assert_same(&tree(&shop.root), &before);
}
