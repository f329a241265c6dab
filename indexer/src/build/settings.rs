//! The files that hold settings. They are stored last, since the others tell which are secrets.

use anyhow::Result;
use magesnap_format::Snapshot;
use magesnap_format::manifest::SegmentEntry;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::{Content, HashedFile, SegmentMaker, queue};
use crate::link;

/// As [`queue::segments`], with the files read anew and masked by what `draft` knows.
pub(super) fn segments(
    maker: &SegmentMaker<'_>,
    draft: &Snapshot,
    mut files: Vec<HashedFile>,
    pool: &ThreadPool,
) -> Result<(Vec<SegmentEntry>, usize)> {
    pool.install(|| {
        let contents: Vec<_> =
            files.par_iter().map(|file| Content::read_unmasked(maker.root, &file.path)).collect();
        let texts = files.iter().zip(&contents).map(|(file, it)| (&*file.path, &*it.text));
        let edits = link::secrets::mask_all(draft, &Vec::from_iter(texts))?;
        files.par_iter_mut().zip(contents).zip(edits).for_each(|((file, content), edited)| {
            file.hold(content.mask(&file.path, edited));
        });
        anyhow::Ok(())
    })?;
    queue::segments(maker, files, pool)
}

pub(super) fn added_to(draft: &Snapshot, segments: Vec<SegmentEntry>) -> Snapshot {
    let mut manifest = draft.manifest().clone();
    manifest.segments.extend(segments);
    manifest.segments.sort_by_key(|segment| segment.tier);
    draft.successor(manifest)
}
