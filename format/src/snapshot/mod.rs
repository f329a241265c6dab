//! The reader: a whole snapshot, whose blobs are verified as questions come to need them.

mod files;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use crate::lazy_blob::LazyBlob;
use crate::manifest::{LinkedEntry, SegmentEntry};
use crate::records::component::{COMPONENTS, Components};
use crate::records::finding::{FINDINGS_TABLE, Finding};
use crate::trace::{Question, Trace};
use crate::{Blob, Error, Manifest, Record, Result, Role, Segment, Table};

pub struct Snapshot {
    dir: Arc<Path>,
    manifest: Manifest,
    segments: Vec<Arc<Segment>>,
    linked: Vec<Arc<LazyBlob>>,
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
        let blob = |LinkedEntry { blob, .. }: &LinkedEntry| {
            let known = self.linked.iter().find(|known| known.entry == *blob).cloned();
            known.unwrap_or_else(|| Arc::new(LazyBlob::new(&self.dir, blob)))
        };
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
    pub fn questions(&self) -> Vec<Question> {
        self.trace.as_ref().map(|trace| trace.questions(&self.manifest)).unwrap_or_default()
    }

    /// The segments, to be shared with a later state of the shop.
    pub fn shared_segments(&self) -> &[Arc<Segment>] {
        &self.segments
    }

    fn note(&self, question: impl FnOnce() -> Question) {
        if let Some(trace) = &self.trace {
            trace.note(question());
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
            .map(Arc::as_ref)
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
    pub fn linked(&self, role: Role) -> Result<&Blob> {
        let position = self.linked.iter().position(|blob| blob.entry.is(role));
        let position = position.ok_or_else(|| Error::MissingCapability(role.0.to_owned()))?;
        self.trace.iter().for_each(|trace| trace.note_linked(position));
        self.linked[position].get()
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
        if let Some(components) = self.components.get() {
            return Ok(components);
        }
        let components = blob.only(&COMPONENTS)?;
        Ok(self.components.get_or_init(|| components))
    }

    /// What one link stage found wrong.
    pub fn findings_of(&self, role: Role) -> Result<Vec<Finding>> {
        self.only(&Table::new(role, FINDINGS_TABLE))
    }

    /// What every link stage found wrong, the most serious first.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        let table = Table::<Vec<Finding>>::new(Role::SHOP, FINDINGS_TABLE);
        let mut findings = Vec::new();
        for blob in &self.linked {
            findings.extend(blob.get()?.only(&table)?);
        }
        findings.sort();
        findings.dedup();
        Ok(findings)
    }
}
