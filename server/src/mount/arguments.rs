//! The snapshots that a command line names.

use std::path::PathBuf;

use itertools::Itertools;

use super::Mount;
use crate::root;

/// Each of `snapshots` and `roots` is a path, or `NAME=PATH`. An error is a misuse, in words.
pub fn mounts(snapshots: &[PathBuf], roots: &[PathBuf]) -> Result<Vec<Mount>, String> {
    let mut dirs = snapshots.iter().map(named).collect_vec();
    let roots = roots.iter().map(named).collect_vec();
    if dirs.is_empty() {
        let root = root::seek(roots.first().map(|(_, root)| root.clone()));
        dirs.push((None, root::snapshot_folder(None, &root)));
    }
    if dirs.len() > 1 && dirs.iter().chain(&roots).any(|(name, _)| name.is_none()) {
        return Err("several snapshots each need a name: NAME=DIR, and --root NAME=ROOT".into());
    }
    let first = dirs[0].0.unwrap_or(Mount::DEFAULT_NAME);
    let [dirs, roots] = [dirs, roots]
        .map(|all| all.into_iter().map(|(name, path)| (name.unwrap_or(first), path)).collect_vec());
    for all in [&dirs, &roots] {
        if let Some(name) = all.iter().map(|(name, _)| name).duplicates().next() {
            return Err(format!("`{name}` is given twice"));
        }
    }
    let path_in = |all: &[(&str, PathBuf)], name: &str| {
        all.iter().find(|(other, _)| *other == name).map(|(_, path)| path.clone())
    };
    if let Some((name, _)) = roots.iter().find(|(name, _)| path_in(&dirs, name).is_none()) {
        return Err(format!("--root names `{name}`, but no snapshot has that name"));
    }
    Ok(Vec::from_iter(
        dirs.iter().map(|(name, dir)| Mount::new(name, dir.clone(), path_in(&roots, name))),
    ))
}

/// Splits `NAME=PATH`. A folder whose own name looks like that can be given as `./a=b`.
fn named(word: &impl AsRef<std::path::Path>) -> (Option<&str>, PathBuf) {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
    };
    match word.as_ref().to_str().and_then(|word| word.split_once('=')) {
        Some((name, path)) if is_name(name) => (Some(name), path.into()),
        _ => (None, word.as_ref().to_owned()),
    }
}
