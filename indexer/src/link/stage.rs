//! What a link stage is given, and what it gives.

use std::collections::BTreeMap;

use magesnap_format::records::component::Components;
use magesnap_format::records::facts::XML;
use magesnap_format::records::file::File;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::xml::Element;
use magesnap_format::{FileRef, Record, Result, Role, Snapshot, Table, Tables};
use magesnap_lookup::types::Types;

pub struct Stage {
    /// The blob that it writes.
    pub role: Role,
    /// The files that it is handed, of those outside tests. What it looks up in the snapshot is
    /// noted as it runs.
    pub reads: fn(&File) -> bool,
    /// The stages whose blobs it reads.
    pub after: &'static [Role],
    pub link: fn(&Sources<'_>, &mut Linked) -> Result<()>,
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

    /// The PHP types outside tests.
    pub fn types(&self) -> &'a Types<'a> {
        debug_assert!(self.stage.after.contains(&super::TYPES), "the stage must come after TYPES");
        self.types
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
