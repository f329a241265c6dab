//! Changes some files of a snapshot, and takes all others from the snapshot itself.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use magesnap_format::manifest::{LinkedEntry, SegmentEntry, Tier};
use magesnap_format::{Manifest, Role, Scope, Segment, Snapshot};
use rayon::prelude::*;

use crate::build::{self, BuildOptions, HashedFile, Progress, SegmentMaker};
use crate::cache::{BuildCache, Destination};
use crate::descriptions::Descriptions;
use crate::link::Linking;
use crate::walk::Root;

/// The new state of files by tier and path, each holding its content. `None` removes a file.
pub type Changes = BTreeMap<(Tier, String), Option<HashedFile>>;

/// `walked` replaces the blob of what the walk found.
pub fn apply(
    options: &BuildOptions,
    base: &Snapshot,
    mut changes: Changes,
    walked: Option<LinkedEntry>,
) -> Result<Snapshot> {
    let cache = &BuildCache::reading(Some(base));
    let maker = SegmentMaker {
        root: Root::saved(&options.root),
        destination: Destination::Memory,
        cache,
        embedder: None,
        descriptions: &Descriptions::default(),
        progress: &Progress::silent(),
    };
    let (mut segments, mut runs) = (Vec::new(), Vec::new());
    for segment in base.segments(Scope::All).into_iter().rev() {
        let SegmentEntry { tier, first_path, .. } = &segment.entry;
        let inside = changes.split_off(&(*tier, first_path.clone()));
        let (inside, of_later_tiers) = inside.into_iter().partition(|((it, _), _)| it == tier);
        runs.extend(cut(BTreeMap::new(), of_later_tiers));
        if inside.is_empty() {
            segments.push(segment.entry.clone());
        } else {
            runs.extend(cut(stored_files(segment)?, inside));
        }
    }
    runs.extend(cut(BTreeMap::new(), changes));

    build::on_workers(options, || {
        segments.extend(runs.par_iter().map(|run| maker.make(run)).collect::<Result<Vec<_>>>()?);
        segments.sort_by(|a, b| a.key().cmp(&b.key()));
        let linked = Vec::from_iter(walked.or_else(|| base.manifest().linked(Role::SHOP).cloned()));
        let draft = base.successor(Manifest { segments, linked, ..base.manifest().clone() });
        let mut linking = Linking::new(draft.manifest(), cache, Destination::Memory);
        let draft = linking.early(&draft)?;
        let draft = linking.late(&draft)?;
        Ok(draft.successor(build::summed_up(draft.manifest().clone())))
    })
}

/// Files by tier and path, each with whether it is a changed one.
type Files = BTreeMap<(Tier, String), (HashedFile, bool)>;

fn stored_files(segment: &Segment) -> Result<Files> {
    let files = HashedFile::stored(segment)?.into_iter();
    Ok(files.map(|file| ((file.tier, file.path.clone()), (file, false))).collect())
}

/// The files of each new segment. Changed files get segments of their own, so that the next
/// keystroke in one of them costs that file alone.
fn cut(mut files: Files, changes: Changes) -> Vec<Vec<HashedFile>> {
    for (key, change) in changes {
        match change {
            Some(file) => files.insert(key, (file, true)),
            None => files.remove(&key),
        };
    }
    let runs = files.into_values().chunk_by(|(file, is_changed)| (file.tier, *is_changed));
    runs.into_iter().map(|(_, run)| run.map(|(file, _)| file).collect()).collect()
}
