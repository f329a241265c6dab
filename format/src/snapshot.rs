//! The reader: a whole snapshot, whose blobs are verified as questions come to need them.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use crate::lazy_blob::LazyBlob;
use crate::records::component::{COMPONENTS, Components};
use crate::records::facts::{Index, NAME_INDEX, SYMBOLS};
use crate::records::file::{SKIPPED, Skipped};
use crate::records::finding::{FINDINGS_TABLE, Finding};
use crate::records::hierarchy::TypeHead;
use crate::trace::{Question, Trace};
use crate::{Blob, Error, FileRef, Manifest, Record, Result, Role, Segment, Table};

pub struct Snapshot {
    dir: Arc<Path>,
    manifest: Manifest,
    segments: Vec<Arc<Segment>>,
    linked: Vec<LazyBlob>,
    components: std::sync::OnceLock<Components>,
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
        Self::sharing(dir, manifest, &[])
    }

    /// Another snapshot in the same folder, which takes over the segments that both have.
    pub fn successor(&self, manifest: Manifest) -> Self {
        Self::sharing(&self.dir, manifest, &self.segments)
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

    fn sharing(dir: &Path, manifest: Manifest, known: &[Arc<Segment>]) -> Self {
        let dir: Arc<Path> = dir.into();
        let segment = |entry: &crate::manifest::SegmentEntry| match known
            .iter()
            .find(|segment| segment.entry == *entry)
        {
            Some(segment) => Arc::clone(segment),
            None => Arc::new(Segment::new(&dir, entry.clone())),
        };
        Self {
            segments: manifest.segments.iter().map(segment).collect(),
            linked: manifest.linked.iter().map(|it| LazyBlob::new(&dir, &it.blob)).collect(),
            components: Default::default(),
            trace: None,
            dir,
            manifest,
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
        self.linked.iter().chain(segments).try_for_each(|blob| blob.get().map(drop))?;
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
        if let Some(components) = self.components.get() {
            return Ok(components);
        }
        let components = self.only(&COMPONENTS)?;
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

/// Files, whichever segment holds them.
impl Snapshot {
    pub fn segments(&self, scope: Scope) -> Vec<&Segment> {
        self.note(|| Question::Everything);
        self.segments.iter().map(Arc::as_ref).filter(|segment| scope.holds(segment)).collect()
    }

    /// Runs `read` on the segments in parallel, and joins what it gives in their order: the shop's
    /// own files before its dependencies, and those before tests.
    pub fn gather<'a, T: Send, I: IntoIterator<Item = T>>(
        &'a self,
        scope: Scope,
        read: impl Fn(&'a Segment) -> Result<I> + Sync,
    ) -> Result<Vec<T>> {
        let parts = self.segments(scope).into_par_iter().map(|s| Ok(Vec::from_iter(read(s)?)));
        Ok(parts.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    pub fn files(&self, scope: Scope) -> Result<Vec<FileRef<'_>>> {
        self.gather(scope, Segment::files)
    }

    /// The files that hold `name` in the way that `index` stands for.
    pub fn files_with(&self, index: Index, name: &str, scope: Scope) -> Result<Vec<FileRef<'_>>> {
        self.files_with_key(&index.key(name), scope)
    }

    /// The same, by [`Index::key`].
    pub fn files_with_key(&self, key: &[u8], scope: Scope) -> Result<Vec<FileRef<'_>>> {
        self.note(|| Question::Name(key.to_owned()));
        let segments = self.segments.par_iter().filter(|segment| scope.holds(segment));
        Ok(segments.map(|segment| segment.files_with(key)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// Those of tests and development packages, or those of all else.
    pub fn type_heads(&self, development: bool) -> Result<Vec<TypeHead>> {
        self.note(|| Question::TypeHeads { development });
        let segments = self.segments.par_iter();
        let heads = segments.filter(|it| it.entry.tier.is_development() == development).map(|it| {
            let files = it.files()?.filter(|file| TypeHead::may_be_in(file));
            files.map(|file| Ok(TypeHead::all(&file, &file.facts(&SYMBOLS)?))).collect()
        });
        Ok(heads.collect::<Result<Vec<Vec<_>>>>()?.into_iter().flatten().flatten().collect())
    }

    /// The files that hold any name that starts with `prefix`, each once.
    pub fn files_with_prefix(
        &self,
        index: Index,
        prefix: &str,
        scope: Scope,
    ) -> Result<Vec<FileRef<'_>>> {
        self.gather(scope, |segment| {
            let lists = segment.blob(Role::FACTS)?.scan(&NAME_INDEX, index.key(prefix))?;
            let numbers = std::collections::BTreeSet::from_iter(lists.into_iter().flatten());
            numbers.into_iter().map(|it| segment.file_number(it)).collect::<Result<Vec<_>>>()
        })
    }

    /// The names in `index` that start with `prefix`, in lower case, sorted and without repeats.
    pub fn names(&self, index: Index, prefix: &str, scope: Scope) -> Result<Vec<&str>> {
        let mut names = self.gather(scope, |segment| {
            let rows = segment.blob(Role::FACTS)?.rows(&NAME_INDEX, index.key(prefix))?;
            Ok(rows.into_iter().filter_map(|(key, _)| str::from_utf8(key.get(1..)?).ok()))
        })?;
        names.par_sort_unstable();
        names.dedup();
        Ok(names)
    }

    pub fn file(&self, path: &str) -> Result<Option<FileRef<'_>>> {
        self.note(|| Question::File(path.to_owned()));
        // A tier's segments do not overlap, so each tier has one that could hold the path.
        for tier in self.segments.chunk_by(|a, b| a.entry.tier == b.entry.tier) {
            let after = tier.partition_point(|segment| segment.entry.first_path.as_str() <= path);
            if let Some(segment) = tier[..after].last()
                && let Some(file) = segment.file(path)?
            {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    /// Why the walk left out `path`, or a folder that holds it.
    pub fn skipped_at(&self, path: &str) -> Result<Option<Skipped>> {
        let as_folder = format!("{path}/");
        let folders = as_folder.match_indices('/').map(|(slash, _)| &as_folder[..=slash]);
        folders.chain([path]).find_map(|key| self.get(&SKIPPED, key).transpose()).transpose()
    }

    /// The files whose paths start with `prefix`, sorted by path.
    pub fn files_under(&self, prefix: &str, scope: Scope) -> Result<Vec<FileRef<'_>>> {
        let mut files = Vec::new();
        for tier in self.segments(scope).chunk_by(|a, b| a.entry.tier == b.entry.tier) {
            let after = tier.partition_point(|segment| segment.entry.first_path.as_str() <= prefix);
            let later = tier[after..].iter().take_while(|s| s.entry.first_path.starts_with(prefix));
            for segment in tier[..after].last().into_iter().chain(later) {
                files.extend(segment.files()?.filter(|file| file.path.starts_with(prefix)));
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }
}
