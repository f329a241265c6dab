//! The reader: a whole snapshot, whose blobs are verified as questions come to need them.

mod files;
mod findings;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use crate::linked::{LinkedBlobs, LinkedTables};
use crate::manifest::{LinkedEntry, SegmentEntry};
use crate::records::component::{COMPONENTS, Components};
use crate::trace::{Digest, Question, Trace};
use crate::{Error, Manifest, Record, Result, Role, Segment, Table};

pub struct Snapshot {
    dir: Arc<Path>,
    manifest: Manifest,
    segments: Vec<Arc<Segment>>,
    linked: Vec<Arc<LinkedBlobs>>,
    components: Arc<OnceLock<Components>>,
    trace: Option<Trace>,
}

/// Which files a question is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// All but tests and development packages.
    Production,
    Development,
    All,
}

impl Scope {
    pub fn holds(self, segment: &Segment) -> bool {
        self == Self::All || segment.entry.tier.is_development() == (self == Self::Development)
    }
}

impl Snapshot {
    /// Reads the manifest alone.
    pub fn open(dir: &Path) -> Result<Self> {
        Ok(Self::new(dir, Manifest::read(dir)?))
    }

    /// The snapshot that `manifest` describes, published or not.
    pub fn new(dir: &Path, manifest: Manifest) -> Self {
        let (segments, linked, components, trace) = Default::default();
        Self { dir: dir.into(), manifest: Manifest::default(), segments, linked, components, trace }
            .successor(manifest)
    }

    /// Another snapshot in the same folder, which shares what both have, open or not.
    pub fn successor(&self, manifest: Manifest) -> Self {
        let segment = |entry: &SegmentEntry| {
            let known = self.segment(entry).cloned();
            known.unwrap_or_else(|| Arc::new(Segment::new(&self.dir, entry.clone())))
        };
        let blob = |entry: &LinkedEntry| self.blobs_for(entry, [self]);
        let is_same_walk = manifest.linked(Role::SHOP) == self.manifest.linked(Role::SHOP);
        Self {
            dir: Arc::clone(&self.dir),
            segments: manifest.segments.iter().map(segment).collect(),
            linked: manifest.linked.iter().map(blob).collect(),
            components: if is_same_walk { Arc::clone(&self.components) } else { Arc::default() },
            trace: None,
            manifest,
        }
    }

    /// Adds what link stages have made. What one of `others` has open is shared with it.
    pub fn extend_linked(&mut self, entries: Vec<LinkedEntry>, others: &[Self]) {
        for entry in entries {
            self.linked.push(self.blobs_for(&entry, others));
            self.manifest.linked.push(entry);
        }
    }

    fn blobs_for<'a>(
        &self,
        entry: &LinkedEntry,
        others: impl IntoIterator<Item = &'a Self>,
    ) -> Arc<LinkedBlobs> {
        let others = others.into_iter().filter(|other| other.dir == self.dir);
        let mut all = others.flat_map(|other| other.manifest.linked.iter().zip(&other.linked));
        let known = all.find(|(known, _)| *known == entry).map(|(_, blobs)| Arc::clone(blobs));
        known.unwrap_or_else(|| Arc::new(LinkedBlobs::new(&self.dir, entry)))
    }

    /// The segment of this entry, if the snapshot has it.
    pub fn segment(&self, entry: &SegmentEntry) -> Option<&Arc<Segment>> {
        let position = self.segments.partition_point(|it| it.entry.key() < entry.key());
        self.segments.get(position).filter(|segment| segment.entry == *entry)
    }

    /// The same snapshot, which notes what it is asked.
    pub fn traced(&self) -> Self {
        Self { trace: Some(Trace::new(self.linked.len())), ..self.successor(self.manifest.clone()) }
    }

    /// Takes the notes of a [`Self::traced`] snapshot, sorted.
    pub fn questions(&self) -> Vec<Digest> {
        let roles = self.manifest.linked.iter().map(|entry| entry.blob.role.as_str());
        self.trace.as_ref().map(|trace| trace.questions(roles)).unwrap_or_default()
    }

    /// The segments, to be shared with a later state of the shop.
    pub fn shared_segments(&self) -> &[Arc<Segment>] {
        &self.segments
    }

    /// Only a [`Self::traced`] snapshot does anything with it.
    pub fn note(&self, question: Question<'_>) {
        if let Some(trace) = &self.trace {
            trace.note(question);
        }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Fails unless the snapshot was built with this kind of fact.
    pub fn require(&self, capability: &str) -> Result<()> {
        let present = self.manifest.capabilities.iter().any(|name| name == capability);
        if present { Ok(()) } else { Err(Error::MissingCapability(capability.to_owned())) }
    }

    /// Verifies and opens every blob, after which the folder may change without harm.
    pub fn open_all(&self) -> Result<()> {
        let segments = self.segments.iter().flat_map(|segment| segment.lazy_blobs());
        self.linked
            .iter()
            .flat_map(|blobs| blobs.all())
            .chain(segments)
            .try_for_each(|blob| blob.get().map(drop))?;
        self.manifest
            .model
            .iter()
            .flat_map(|model| &model.blobs)
            .try_for_each(|b| b.check(&self.dir))
    }

    /// Checks both checksums of every blob on disk, whether it is open or not.
    pub fn verify(&self) -> Result<()> {
        let blobs: Vec<_> = self.manifest.blobs().collect();
        blobs
            .par_iter()
            .find_map_first(|blob| blob.check_fully(&self.dir).err())
            .map_or(Ok(()), Err)
    }

    /// The verified content of one of the model's files.
    pub fn model_file(&self, role: Role) -> Result<Vec<u8>> {
        let mut blobs = self.manifest.model.iter().flat_map(|model| &model.blobs);
        let blob = blobs.find(|blob| blob.is(role));
        blob.ok_or_else(|| Error::MissingCapability(role.0.to_owned()))?.read(&self.dir)
    }
}

/// Facts that span files.
impl Snapshot {
    pub fn linked(&self, role: Role) -> Result<LinkedTables<'_>> {
        self.linked_as(role.0)
    }

    /// By a role as the manifest names it.
    pub fn linked_as(&self, role: &str) -> Result<LinkedTables<'_>> {
        let position = self.linked.iter().position(|blobs| blobs.main.entry.role == role);
        let position = position.ok_or_else(|| Error::MissingCapability(role.to_owned()))?;
        let trace = self.trace.as_ref().map(|trace| &trace.linked[position]);
        Ok(LinkedTables { blobs: &self.linked[position], trace })
    }

    pub fn get<V: Record>(&self, table: &Table<V>, key: impl AsRef<[u8]>) -> Result<Option<V>> {
        self.linked(table.role)?.get(table, key)
    }

    /// The value of a table that holds a single one.
    pub fn only<V: Record + Default>(&self, table: &Table<V>) -> Result<V> {
        self.linked(table.role)?.only(table)
    }

    /// The values whose keys start with `prefix`, in the order of the keys.
    pub fn scan<V: Record>(&self, table: &Table<V>, prefix: impl AsRef<[u8]>) -> Result<Vec<V>> {
        self.linked(table.role)?.scan(table, prefix)
    }

    pub fn keys<V: ?Sized>(&self, table: &Table<V>) -> Result<Vec<&str>> {
        self.linked(table.role)?.keys(table)
    }

    pub fn components(&self) -> Result<&Components> {
        // This notes the question, even if another snapshot has decoded the answer.
        let blob = self.linked(COMPONENTS.role)?;
        blob.trace.inspect(|trace| trace.note_all());
        if let Some(components) = self.components.get() {
            return Ok(components);
        }
        let components = blob.only(&COMPONENTS)?;
        Ok(self.components.get_or_init(|| components))
    }
}
