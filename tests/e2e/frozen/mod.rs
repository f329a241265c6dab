//! The promises of `docs/compatibility.md`, held against the lists and samples in `tests/frozen`.

mod answers;
mod commands;
mod fields;
mod format_1;
mod list;
pub mod samples;
mod snapshots;
mod tools;

use std::env;
use std::path::{Path, PathBuf};

const FREEZE: &str = "MAGESNAP_FREEZE";
const HOW_TO_FREEZE: &str = "MAGESNAP_FREEZE=1 cargo test --workspace frozen";

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("frozen")
}

/// Whether this run may add to `tests/frozen`. No run changes or removes what is there.
fn may_freeze() -> bool {
    env::var_os(FREEZE).is_some_and(|value| !value.is_empty())
}

/// A value that no choice will ever have.
const NONSENSE: &str = "zzyzx";

/// The words of a message that refuses a value, among which are the values that would do.
fn words_of(refusal: &str) -> impl Iterator<Item = &str> {
    let words = refusal.split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c));
    words.filter(|word| word.starts_with(|c: char| c.is_ascii_lowercase()))
}
