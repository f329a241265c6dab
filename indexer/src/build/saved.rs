//! An update that is told which files were saved, and so needs no walk.

use std::collections::BTreeSet;
use std::fs::Metadata;

use anyhow::Result;
use magesnap_format::{FileRef, Manifest, Role, Scope, Segment, Snapshot, Store};
use rayon::prelude::*;

use super::{BuildOptions, Built, Content, HashedFile, Progress, SegmentMaker, settings};
use crate::cache::{BuildCache, Destination};
use crate::descriptions::Descriptions;
use crate::embed::Embedder;
use crate::link::Linking;
use crate::walk::{self, Root};

/// Publishes what [`build`](super::build) would, if `last` was built with the same options and only
/// the files at `saved` have changed since. Gives nothing where it takes a walk to tell.
/// `embedder` is that of the options.
pub fn update_saved(
    options: &BuildOptions,
    last: &Snapshot,
    saved: &BTreeSet<String>,
    embedder: Option<&Embedder>,
    progress: &Progress,
) -> Result<Option<Built>> {
    let is_plain = !options.force && options.php.is_none();
    if !is_plain || !are_plain_edits(options, last, saved)? {
        return Ok(None);
    }
    let store = Store::lock(&options.output)?;
    if Manifest::read(store.dir()).ok().as_ref() != Some(last.manifest()) {
        return Ok(None);
    }
    let (pool, root) = (&super::workers(options)?, Root::saved(&options.root));
    let (cache, destination) = (&BuildCache::reading(Some(last)), Destination::Disk(&store));
    let descriptions = &Descriptions::read(&root)?;
    let maker = SegmentMaker { root, destination, cache, embedder, descriptions, progress };

    progress.enter("indexing");
    let (settings, code): (Vec<&Segment>, Vec<_>) =
        last.segments(Scope::All).into_iter().partition(|it| it.entry.tier.has_settings());
    let edited = saved.iter().filter_map(|path| last.file(path).transpose());
    let edited = edited.collect::<Result<Vec<_>, _>>()?;
    let renewed = |segment: &&Segment| {
        if edited.iter().all(|file| !std::ptr::eq(file.segment, *segment)) {
            return Ok((segment.entry.clone(), 0));
        }
        let mut files = HashedFile::stored(segment)?;
        for file in files.iter_mut().filter(|file| saved.contains(&file.path)) {
            file.hold(Content::read(root, &file.path));
        }
        Ok((maker.make(&files)?, files.len()))
    };
    let (segments, counts): (_, Vec<usize>) =
        pool.install(|| code.par_iter().map(renewed).collect::<Result<_>>())?;

    progress.enter("linking");
    let linked = Vec::from_iter(last.manifest().linked(Role::SHOP).cloned());
    let draft = last.successor(Manifest { segments, linked, ..last.manifest().clone() });
    let mut linking = Linking::new(draft.manifest(), cache, destination);
    let draft = pool.install(|| linking.early(&draft))?;
    let has_same_settings = edited.iter().all(|file| !file.segment.entry.tier.has_settings());
    let (settings, written) = if has_same_settings && linking.has_same_secrets(&draft) {
        (settings.iter().map(|segment| segment.entry.clone()).collect(), 0)
    } else {
        settings::segments(&maker, &draft, unread_files(&settings)?, pool)?
    };
    let draft = settings::added_to(&draft, settings);
    let draft = pool.install(|| linking.late(&draft))?;

    let manifest = super::publish(options, draft.manifest().clone(), &store, progress)?;
    Ok(Some(Built { manifest, files_written: written + counts.iter().sum::<usize>() }))
}

fn unread_files(segments: &[&Segment]) -> Result<Vec<HashedFile>> {
    let unread = |file: FileRef<'_>| {
        HashedFile::holding(file.path.clone(), file.class.clone(), Content::default())
    };
    let mut files = Vec::new();
    for segment in segments {
        files.extend(segment.files()?.map(unread));
    }
    Ok(files)
}

/// Whether each is still a file that `last` has, or was an editor's that came and went.
fn are_plain_edits(
    options: &BuildOptions,
    last: &Snapshot,
    saved: &BTreeSet<String>,
) -> Result<bool> {
    for path in saved {
        let is_plain = match (last.file(path)?, options.root.join(path).symlink_metadata()) {
            (Some(file), Ok(found)) => {
                found.is_file()
                    && !has_other_names(&found)
                    && !walk::may_be_too_large(&file.class, found.len())
            }
            (None, Err(_)) => last.skipped_at(path)?.is_none(),
            _ => false,
        };
        if !is_plain || walk::opens(last.components()?, path) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// An edit raises no event for the file's other hard links.
#[cfg(unix)]
fn has_other_names(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}
