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
use crate::link;
use crate::walk::{self, Root};

/// Publishes what [`build`](super::build) would, if `last` was built with the same options and only
/// the files at `saved` have changed since. Gives nothing where it takes a walk to tell.
pub fn update_saved(
    options: &BuildOptions,
    last: &Snapshot,
    saved: &BTreeSet<String>,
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
    let embedder = options.model.as_ref().map(Embedder::prepare).transpose()?;
    let (embedder, descriptions) = (embedder.as_ref(), &Descriptions::read(&root)?);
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
    let draft = pool.install(|| link::early(&draft, cache, destination))?;
    // Any class can make a setting a secret, so all are masked again.
    let mut files = Vec::new();
    for segment in settings {
        let unread = |it: FileRef<'_>| {
            HashedFile::holding(it.path.clone(), it.class.clone(), Content::default())
        };
        files.extend(segment.files()?.map(unread));
    }
    let (settings, written) = settings::segments(&maker, &draft, files, pool)?;
    let draft = settings::added_to(&draft, settings);
    let draft = pool.install(|| link::late(&draft, cache, destination))?;

    let manifest = super::publish(options, draft.manifest().clone(), &store, progress)?;
    Ok(Some(Built { manifest, files_written: written + counts.iter().sum::<usize>() }))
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
