//! The work of earlier builds that this one may take over.

mod destination;
mod inputs;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use magesnap_format::linked::Part;
use magesnap_format::manifest::{BlobEntry, ModelEntry, SegmentEntry, Tier};
use magesnap_format::{Manifest, Result, Role, Segment, Snapshot, Store, archive};

pub use self::destination::Destination;
pub use self::inputs::{ContentHash, Inputs};

/// Everything here is only a cache: what is damaged or missing is made again.
#[derive(Default)]
pub struct BuildCache {
    segments: Vec<(PathBuf, Arc<Segment>)>,
    snapshots: Vec<Snapshot>,
    /// The blobs are left for their readers to verify.
    is_trusted: bool,
}

impl BuildCache {
    /// Takes the snapshot in `store`, what an interrupted build left there, and `base`.
    pub fn gather(store: &Store, base: Option<&Path>) -> Result<Self> {
        let mut cache = Self::default();
        if let Ok(manifest) = Manifest::read(store.dir()) {
            cache.add(Snapshot::new(store.dir(), manifest));
        }
        let dir = store.dir();
        let remembered = store.remembered().into_iter().map(|it| Arc::new(Segment::new(dir, it)));
        cache.segments.extend(remembered.map(|segment| (dir.to_owned(), segment)));
        match base {
            Some(base) if base.is_dir() => cache.add(Snapshot::open(base)?),
            Some(base) => cache.add(Snapshot::new(dir, archive::unpack(base, store)?)),
            None => {}
        }
        Ok(cache)
    }

    /// For a new state in the folder of `base`. What that has open is not opened again, and what
    /// it has not is verified only when it is read.
    pub fn reading(base: Option<&Snapshot>) -> Self {
        let mut cache = Self { is_trusted: true, ..Self::default() };
        base.inspect(|base| cache.add(base.successor(base.manifest().clone())));
        cache
    }

    fn add(&mut self, snapshot: Snapshot) {
        let segments = snapshot.shared_segments().iter().cloned();
        self.segments.extend(segments.map(|segment| (snapshot.dir().to_owned(), segment)));
        self.snapshots.push(snapshot);
    }

    pub fn model(&self) -> Option<&ModelEntry> {
        self.snapshots.iter().find_map(|snapshot| snapshot.manifest().model.as_ref())
    }

    pub fn snapshots(&self) -> &[Snapshot] {
        &self.snapshots
    }

    /// Keeps blobs of the snapshot at `dir` in `destination`, unless one is damaged there.
    pub fn keep_all<'a>(
        &self,
        dir: &Path,
        blobs: impl IntoIterator<Item = &'a BlobEntry>,
        destination: Destination<'_>,
    ) -> Result<bool> {
        let Some(store) = destination.store().filter(|_| !self.is_trusted) else { return Ok(true) };
        blobs.into_iter().try_fold(true, |is_kept, blob| Ok(is_kept && store.adopt(dir, blob)?))
    }

    /// The blob of a part of a linked table that has just these rows, now kept in `destination`.
    pub fn part(&self, role: Role, part: &Part, to: Destination<'_>) -> Result<Option<BlobEntry>> {
        for snapshot in &self.snapshots {
            if let Some(blob) = snapshot.linked(role).ok().and_then(|it| it.blob_of(part))
                && self.keep_all(snapshot.dir(), [blob], to)?
            {
                return Ok(Some(blob.clone()));
            }
        }
        Ok(None)
    }

    /// A whole segment that was made from the same inputs, now kept in `destination`. It has the
    /// vectors of `embedder`, or none if that is `None`.
    pub fn segment(
        &self,
        inputs: &str,
        embedder: Option<&str>,
        destination: Destination<'_>,
    ) -> Result<Option<SegmentEntry>> {
        for (dir, segment) in self.segments.iter().filter(|(_, s)| s.entry.inputs == inputs) {
            let mut entry = segment.entry.clone();
            if embedder.is_none() {
                entry.drop_vectors();
            }
            if entry.embedder.as_deref() == embedder
                && self.keep_all(dir, &entry.blobs, destination)?
            {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    /// The segments of `tier` that may hold files from `first_path` to `last_path`.
    pub fn overlapping(&self, tier: Tier, first_path: &str, last_path: &str) -> Vec<&Segment> {
        let overlaps = |other: &Segment| {
            other.entry.tier == tier
                && other.entry.first_path.as_str() <= last_path
                && other.files().is_ok_and(|files| {
                    files.last().is_some_and(|last| last.path.as_str() >= first_path)
                })
        };
        self.segments
            .iter()
            .map(|(_, segment)| &**segment)
            .filter(|segment| overlaps(segment))
            .collect()
    }
}
