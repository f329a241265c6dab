//! What a link stage is given, and what it gives.

use std::collections::BTreeMap;

use magesnap_format::records::component::Components;
use magesnap_format::records::facts::XML;
use magesnap_format::records::file::File;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::hierarchy::TypeEntry;
use magesnap_format::records::place::Place;
use magesnap_format::records::xml::Element;
use magesnap_format::trace::Question;
use magesnap_format::{FileRef, Record, Result, Role, Snapshot, Table, Tables};
use magesnap_lookup::types::{Class, Member, Types};

pub struct Stage {
    /// The blob that it writes.
    pub role: Role,
    /// The files that it is handed, of those outside tests. What it looks up in the snapshot is
    /// noted as it runs.
    pub reads: fn(&File) -> bool,
    /// All that it learns from one of those, as bytes. An edit that leaves them alone is none to it.
    pub takes: fn(FileRef<'_>) -> Result<Vec<u8>>,
    /// The stages whose blobs it reads.
    pub after: &'static [Role],
    pub link: fn(&Sources<'_>, &mut Linked) -> Result<()>,
}

impl Stage {
    /// For a stage to which any edit of its files may matter.
    pub const ALL: fn(FileRef<'_>) -> Result<Vec<u8>> = |file| Ok(file.hash.into());
}

/// The shop, as one stage sees it.
pub struct Sources<'a> {
    /// For the tables of the stages in [`Stage::after`], the name index, and single files.
    pub snapshot: &'a Snapshot,
    pub components: &'a Components,
    pub(super) types: &'a Types<'a>,
    pub(super) stage: &'a Stage,
    pub(super) files: Vec<FileRef<'a>>,
}

impl<'a> Sources<'a> {
    /// The files that the stage reads, sorted by path.
    pub fn files(&self) -> &[FileRef<'a>] {
        &self.files
    }

    /// Those of them whose paths start with `prefix`.
    pub fn files_under(&self, prefix: &str) -> &[FileRef<'a>] {
        let rest = &self.files[self.files.partition_point(|file| file.path.as_str() < prefix)..];
        &rest[..rest.partition_point(|file| file.path.starts_with(prefix))]
    }

    /// A file that the stage has not declared is absent.
    pub fn file(&self, path: &str) -> Option<FileRef<'a>> {
        self.files_under(path).first().copied().filter(|file| file.path == path)
    }

    /// The root element, if the file exists and is well formed.
    pub fn xml(&self, path: &str) -> Result<Option<Element>> {
        Ok(self.file(path).map(|file| file.facts(&XML)).transpose()?.flatten())
    }

    /// The PHP types outside tests. A stage does not run again when one of them only moves in its
    /// file, so it must take each line or place from the methods below.
    pub fn types(&self) -> &'a Types<'a> {
        debug_assert!(self.stage.after.contains(&super::TYPES), "the stage must come after TYPES");
        self.types
    }

    pub fn place_of_method(&self, method: &Member) -> Place {
        self.snapshot.note(Question::Place(&method.owner.file, &method.name));
        method.place()
    }

    pub fn place_of_class(&self, class: &Class) -> Place {
        self.snapshot.note(Question::Place(&class.file, &class.name));
        class.place()
    }

    pub fn place_of_entry(&self, entry: &TypeEntry) -> Place {
        self.snapshot.note(Question::Place(&entry.file, &entry.name));
        Place::new(&entry.file, entry.line)
    }
}

#[derive(Default)]
pub struct Linked {
    pub tables: Tables,
    pub findings: Vec<Finding>,
    /// Figures for `stats` and `snapshot info`, by a plural noun such as `plugins`.
    pub counts: BTreeMap<String, u64>,
}

impl Linked {
    pub fn put<V: Record>(&mut self, table: &Table<V>, key: impl AsRef<[u8]>, value: &V) {
        self.tables.put(table, key, value);
    }

    pub fn put_all<V: Record>(&mut self, table: &Table<V>, rows: &BTreeMap<String, V>) {
        for (key, value) in rows {
            self.put(table, key, value);
        }
    }

    /// Takes in what was made apart, on another thread for example.
    pub fn merge(&mut self, other: Self) {
        self.tables.merge(other.tables);
        self.findings.extend(other.findings);
        other.counts.iter().for_each(|(name, count)| self.count(name, *count as usize));
    }

    pub fn count(&mut self, name: &str, count: usize) {
        *self.counts.entry(name.to_owned()).or_default() += count as u64;
    }
}
