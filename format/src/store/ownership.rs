//! Tells what magesnap wrote in a folder from what somebody else keeps there.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::de::IgnoredAny;

use super::{DRAFTS_DIR, LOCK_FILE, RESUME_DIR};
use crate::files::{entries, refuse_project_links};
use crate::manifest::{BLOBS_DIR, MANIFEST_FILE, is_digest};
use crate::{Error, Result};

const FOLDERS: [&str; 3] = [BLOBS_DIR, DRAFTS_DIR, RESUME_DIR];

/// Fails if a store at `dir` would write through a link, or replace or delete a foreign file.
/// Files of other names are no obstacle, since a store never touches them.
pub(super) fn check(dir: &Path) -> Result<()> {
    refuse_project_links(dir)?;
    for name in [MANIFEST_FILE, LOCK_FILE] {
        check_type(&dir.join(name), fs::Metadata::is_file)?;
    }
    let folders = FOLDERS.map(|name| dir.join(name));
    folders.iter().try_for_each(|folder| check_type(folder, fs::Metadata::is_dir))?;

    // This comes first because another writer may be starting, which fills no folder before its lock.
    let filled = folders.into_iter().find(|folder| entries(folder).next().is_some());
    let manifest = dir.join(MANIFEST_FILE);
    let foreign = match fs::read(&manifest).map(|bytes| serde_json::from_slice(&bytes)) {
        Ok(Ok(fields)) if is_manifest(&fields) => None,
        Ok(Ok(fields)) if !fields.contains_key("format") && !fields.is_empty() => Some(manifest),
        // The manifest is damaged, or the first build has not ended.
        _ if has_had_a_writer(dir) => None,
        _ if manifest.exists() => Some(manifest),
        _ => filled,
    };
    foreign.map_or(Ok(()), |path| Err(Error::Foreign(path)))
}

/// Fails if there is something at `path` that is a link, or not of the expected type.
pub(crate) fn check_type(path: &Path, is_expected: fn(&fs::Metadata) -> bool) -> Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_symlink() => Err(Error::Link(path.to_owned())),
        Ok(found) if !is_expected(&found) => Err(Error::Foreign(path.to_owned())),
        _ => Ok(()),
    }
}

fn is_manifest(fields: &BTreeMap<String, IgnoredAny>) -> bool {
    ["format", "tool_version", "segments"].iter().all(|name| fields.contains_key(*name))
}

fn has_had_a_writer(dir: &Path) -> bool {
    let is_blob = |name: &str| is_digest(name) || name.starts_with('.');
    let blobs = dir.join(BLOBS_DIR);
    dir.join(LOCK_FILE).is_file()
        && blobs.is_dir()
        && entries(&blobs).all(|blob| is_blob(&blob.file_name().to_string_lossy()))
}
