//! The tables of one link stage: a blob, and the parts that were cut from its large tables.
//!
//! A question verifies only the parts that hold its rows, and an update writes only those that differ.

mod parts;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

use self::parts::PARTS;
pub use self::parts::{Cut, Part};
use crate::lazy_blob::LazyBlob;
use crate::manifest::{BlobEntry, LinkedEntry};
use crate::table::stored_key;
use crate::trace::{Digest, QUESTIONS, Question, RowTrace};
use crate::{Blob, Record, Result, Table};

pub(crate) struct LinkedBlobs {
    pub(crate) main: LazyBlob,
    blobs: Vec<LazyBlob>,
    /// One for each of `blobs`.
    parts: OnceLock<Vec<Part>>,
}

impl LinkedBlobs {
    pub(crate) fn new(dir: &Arc<Path>, entry: &LinkedEntry) -> Self {
        let blobs = entry.parts.iter().map(|part| LazyBlob::new(dir, part)).collect();
        Self { main: LazyBlob::new(dir, &entry.blob), blobs, parts: OnceLock::new() }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &LazyBlob> {
        std::iter::once(&self.main).chain(&self.blobs)
    }

    fn parts(&self) -> Result<&[Part]> {
        if let Some(parts) = self.parts.get() {
            return Ok(parts);
        }
        let parts = self.main.get()?.only(&PARTS)?;
        if parts.len() != self.blobs.len() {
            return Err(PARTS.unreadable("the manifest lists other parts"));
        }
        Ok(self.parts.get_or_init(|| parts))
    }

    /// The blobs that may hold the keys of `table` which start with `prefix`. Only the first may
    /// hold `prefix` itself.
    fn holding(&self, table: &str, prefix: &[u8]) -> Result<&[LazyBlob]> {
        let parts = self.parts()?;
        let after = parts.partition_point(|it| (&*it.table, &*it.first_key) <= (table, prefix));
        // The first part of a table has the empty key.
        let Some(first) = after.checked_sub(1).filter(|&at| parts[at].table == table) else {
            return Ok(std::slice::from_ref(&self.main));
        };
        let fits = |it: &&Part| it.table == table && it.first_key.starts_with(prefix);
        Ok(&self.blobs[first..after + parts[after..].iter().take_while(fits).count()])
    }
}

/// What one link stage wrote, as one snapshot reads it.
#[derive(Clone, Copy)]
pub struct LinkedTables<'a> {
    pub(crate) blobs: &'a LinkedBlobs,
    pub(crate) trace: Option<&'a RowTrace>,
}

impl<'a> LinkedTables<'a> {
    pub fn get<V: Record>(self, table: &Table<V>, key: impl AsRef<[u8]>) -> Result<Option<V>> {
        let stored = stored_key(key.as_ref());
        self.trace.inspect(|trace| trace.note(table.name, &stored));
        self.blobs.holding(table.name, &stored)?[0].get()?.get(table, &key)
    }

    /// The value of a table that holds a single one.
    pub fn only<V: Record + Default>(self, table: &Table<V>) -> Result<V> {
        Ok(self.get(table, "")?.unwrap_or_default())
    }

    /// The values whose keys start with `prefix`, in the order of the keys.
    pub fn scan<V: Record>(self, table: &Table<V>, prefix: impl AsRef<[u8]>) -> Result<Vec<V>> {
        self.rows(table, prefix)?.into_iter().map(|(_, bytes)| table.decode(bytes)).collect()
    }

    /// All keys, in order. The rare key that was too long to store whole is left out.
    pub fn keys<V: ?Sized>(self, table: &Table<V>) -> Result<Vec<&'a str>> {
        let rows = self.rows(table, "")?.into_iter();
        Ok(rows.filter_map(|(key, _)| str::from_utf8(key).ok()).collect())
    }

    /// The undecoded rows whose keys start with `prefix`.
    pub fn rows<V: ?Sized>(
        self,
        table: &Table<V>,
        prefix: impl AsRef<[u8]>,
    ) -> Result<Vec<(&'a [u8], &'a [u8])>> {
        self.trace.inspect(|trace| trace.note_all());
        let stored = Some(prefix.as_ref()).filter(|it| !it.is_empty()).map(stored_key);
        let mut rows = Vec::new();
        for blob in self.blobs.holding(table.name, stored.as_deref().unwrap_or_default())? {
            rows.extend(blob.get()?.rows(table, &prefix)?);
        }
        Ok(rows)
    }
}

/// For a later build.
impl<'a> LinkedTables<'a> {
    /// The digests of the stage's questions, sorted.
    pub fn questions(self) -> Result<&'a [Digest]> {
        Ok(self.blobs.main.get()?.bytes(&QUESTIONS, "")?.unwrap_or_default().as_chunks().0)
    }

    /// The blob of a part with just the same rows.
    pub fn blob_of(self, part: &Part) -> Option<&'a BlobEntry> {
        let position = self.blobs.parts().ok()?.binary_search(part).ok()?;
        Some(&self.blobs.blobs[position].entry)
    }

    /// The question for each row that the two do not have alike.
    pub fn differences(self, other: Self) -> Result<Vec<Digest>> {
        let mut rows = HashSet::default();
        for (own, other) in [(self, other), (other, self)] {
            let parts = own.blobs.parts()?.iter().zip(&own.blobs.blobs);
            let unshared = parts.filter(|(part, _)| other.blob_of(part).is_none());
            for blob in unshared.map(|(_, blob)| blob).chain([&own.blobs.main]) {
                toggle_rows(blob.get()?, &mut rows)?;
            }
        }
        Ok(rows.into_iter().map(|(table, key, _)| Question::Row(table, key).digest()).collect())
    }
}

fn toggle_rows<'a>(
    blob: &'a Blob,
    rows: &mut HashSet<(&'a str, &'a [u8], &'a [u8])>,
) -> Result<()> {
    for table in blob.table_names() {
        for (key, value) in blob.rows_of(table, &[])? {
            if !rows.remove(&(table, key, value)) {
                rows.insert((table, key, value));
            }
        }
    }
    Ok(())
}
