//! The files of a checkout as they were at a commit.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use magesnap_analysis::{Error, Result, paths};
use magesnap_format::records::file::Language;

use super::{git, is_plain, run, run_fed, unfiltered};
use crate::answer::clip;

/// By path. `None` stands for a file that was not there.
pub type EarlierFiles = BTreeMap<String, Option<Vec<u8>>>;

const LARGEST_CHANGE: usize = 1 << 30;

/// Those source files under `root` that may differ between `revision` and the working tree.
pub fn files_at(root: &Path, revision: &str) -> Result<EarlierFiles> {
    read(root, revision).map_err(|cause| {
        let (revision, cause) = (clip(revision, 80), clip(&cause, 300));
        Error::invalid(format!("git cannot tell what changed since `{revision}`: {cause}."))
    })
}

fn read(root: &Path, revision: &str) -> Result<EarlierFiles, String> {
    if !is_plain(revision) || revision.contains("..") {
        return Err("give one commit, branch or tag".to_owned());
    }
    let commit = format!("{revision}^{{commit}}");
    let commit = run(git(root).args(["rev-parse", "--verify", "--end-of-options", &commit]))
        .map_err(|cause| {
            cause.replace("Needed a single revision", "this clone has no such commit")
        })?;
    let options =
        ["--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules"];
    let changes =
        run(unfiltered(root)?.arg("diff-index").args(options).args([commit.trim(), "--"]))?;
    let untracked = run(git(root).args(["ls-files", "--others", "--exclude-standard", "-z"]))?;

    // What Composer installed is part of both states, even if no rule tells git to ignore it.
    let added =
        untracked.split('\0').filter(|path| is_source(path) && !path.starts_with("vendor/"));
    let mut files = EarlierFiles::from_iter(added.map(|path| (path.to_owned(), None)));
    let mut blobs = Vec::new();
    for (change, path) in changes.split('\0').tuples().filter(|(_, path)| is_source(path)) {
        match change.split(' ').collect_vec()[..] {
            [":000000", ..] => drop(files.insert(path.to_owned(), None)),
            [":100644" | ":100755", _, blob, ..] => blobs.push((path, blob)),
            _ => {}
        }
    }
    let asked = blobs.iter().map(|(_, blob)| format!("{blob}\n")).join("");
    let contents = run_fed(git(root).args(["cat-file", "--batch"]), &asked, LARGEST_CHANGE)?;
    let mut rest = &contents[..];
    for (path, _) in blobs {
        let content =
            next_blob(&mut rest).ok_or_else(|| format!("this clone lacks the old {path}"))?;
        files.insert(path.to_owned(), Some(content.to_owned()));
    }
    Ok(files)
}

fn is_source(path: &str) -> bool {
    Language::for_name(paths::file_name(path)).is_some()
}

/// Each is a line `ID blob SIZE`, the content, and a line break.
fn next_blob<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (head, tail) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')?);
    let size = str::from_utf8(head).ok()?.rsplit(' ').next()?.parse().ok()?;
    let (content, tail) = tail[1..].split_at_checked(size)?;
    *rest = tail.get(1..)?;
    Some(content)
}
