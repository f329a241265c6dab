//! A state of a shop that is not saved: an editor's buffers, a planned edit, another commit.
//!
//! An overlay is a [`Snapshot`] like any other, made by the code of an ordinary update. What differs
//! from its base lies in memory, without an index for search, and nothing is written.

mod extension;
mod patch;
#[cfg(test)]
mod tests;

use anyhow::Result;
use magesnap_format::Snapshot;

pub use self::extension::{Installed, with_extension};
use self::patch::Changes;
use crate::build::{self, BuildOptions, Content, HashedFile, Progress};
pub use crate::walk::Unsaved;
use crate::walk::{self, Root};

/// The shop as it is on disk, but for `unsaved`. `base` is any state of it, and only saves work.
pub fn from_disk(
    options: &BuildOptions,
    base: Option<&Snapshot>,
    unsaved: &Unsaved,
    progress: &Progress,
) -> Result<Snapshot> {
    let root = Root { folder: &options.root, unsaved };
    build::in_memory(options, root, base, progress).or_else(|error| match error.downcast_ref() {
        Some(magesnap_format::Error::DamagedBlob { .. }) => {
            build::in_memory(options, root, None, progress)
        }
        _ => Err(error),
    })
}

/// As [`from_disk`], where `base` is known to differ from the disk in no file but those of
/// `unsaved`. An edit inside files that it has then needs no walk.
pub fn from_snapshot(
    options: &BuildOptions,
    base: &Snapshot,
    unsaved: &Unsaved,
) -> Result<Snapshot> {
    match edits(base, Root { folder: &options.root, unsaved })? {
        Some(changes) => patch::apply(options, base, changes, None),
        None => from_disk(options, Some(base), unsaved, &Progress::silent()),
    }
}

/// Nothing if a file is new or gone, declares a component, or may hold secret settings.
fn edits(base: &Snapshot, root: Root<'_>) -> Result<Option<Changes>> {
    let mut changes = Changes::new();
    for (path, bytes) in root.unsaved {
        let Some(file) = base.file(path)?.filter(|_| bytes.is_some() && base.has_spans()) else {
            return Ok(None);
        };
        // Most of an editor's unsaved files are as they were at the last keystroke.
        if bytes.as_ref().is_some_and(|bytes| *blake3::hash(bytes).as_bytes() == file.hash) {
            continue;
        }
        let content = Content::read(root, path);
        if content.hash == file.hash {
            continue;
        }
        let tier = file.segment.entry.tier;
        if tier.has_settings() || walk::opens(base.components()?, path) {
            return Ok(None);
        }
        let edited = HashedFile::holding(path.clone(), file.class.clone(), content);
        changes.insert((tier, path.clone()), Some(edited));
    }
    Ok(Some(changes))
}
