//! A set of tables that never changes: a file of the snapshot, or an overlay's rows in memory.

pub(crate) mod lmdb;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use self::lmdb::Lmdb;
use crate::table::{Rows, stored_key};
use crate::{Record, Result, Table};

/// An open blob. A file becomes one only if it matched its checksum.
pub struct Blob(pub(crate) Storage);

pub(crate) enum Storage {
    File(Lmdb),
    Memory(BTreeMap<&'static str, Rows>),
}

impl Blob {
    pub fn get<V: Record>(&self, table: &Table<V>, key: impl AsRef<[u8]>) -> Result<Option<V>> {
        self.raw(table.name, key.as_ref())?.map(|bytes| table.decode(bytes)).transpose()
    }

    /// The value of a table that holds a single one.
    pub fn only<V: Record + Default>(&self, table: &Table<V>) -> Result<V> {
        Ok(self.get(table, "")?.unwrap_or_default())
    }

    /// The stored bytes themselves, without a copy.
    pub fn bytes(&self, table: &Table<[u8]>, key: impl AsRef<[u8]>) -> Result<Option<&[u8]>> {
        self.raw(table.name, key.as_ref())
    }

    /// The undecoded rows whose keys start with `prefix`.
    pub fn rows<V: ?Sized>(
        &self,
        table: &Table<V>,
        prefix: impl AsRef<[u8]>,
    ) -> Result<Vec<(&[u8], &[u8])>> {
        let prefix = Some(prefix.as_ref()).filter(|it| !it.is_empty()).map(stored_key);
        self.rows_of(table.name, prefix.as_deref().unwrap_or_default())
    }

    pub(crate) fn table_names(&self) -> Vec<&str> {
        match &self.0 {
            Storage::File(file) => file.databases.keys().map(String::as_str).collect(),
            Storage::Memory(tables) => tables.keys().copied().collect(),
        }
    }

    /// `prefix` is one of the keys as they are stored.
    pub(crate) fn rows_of(&self, table: &str, prefix: &[u8]) -> Result<Vec<(&[u8], &[u8])>> {
        match &self.0 {
            Storage::File(file) => file.rows(table, prefix),
            Storage::Memory(tables) => Ok(rows_from(tables, table, prefix)
                .take_while(|(key, _)| key.starts_with(prefix))
                .collect()),
        }
    }

    fn raw(&self, table: &str, key: &[u8]) -> Result<Option<&[u8]>> {
        let key = &*stored_key(key);
        match &self.0 {
            Storage::File(file) => file.get(table, key),
            Storage::Memory(tables) => {
                Ok(rows_from(tables, table, key).next().filter(|row| row.0 == key).map(|row| row.1))
            }
        }
    }

    pub(crate) fn file(&self) -> Option<&Lmdb> {
        match &self.0 {
            Storage::File(file) => Some(file),
            Storage::Memory(_) => None,
        }
    }
}

/// The rows from the first whose key is not below `key`.
fn rows_from<'a>(
    tables: &'a BTreeMap<&str, Rows>,
    table: &str,
    key: &[u8],
) -> impl Iterator<Item = (&'a [u8], &'a [u8])> + use<'a> {
    let rows = tables.get(table).map_or(&[][..], Vec::as_slice);
    let rows = &rows[rows.partition_point(|row| row.0.as_slice() < key)..];
    rows.iter().map(|(key, value)| (key.as_slice(), value.as_slice()))
}

/// A blob that has no file. It lives as long as an entry names it.
#[derive(Clone)]
pub struct InMemory(pub(crate) Arc<Blob>);

impl PartialEq for InMemory {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for InMemory {}

impl fmt::Debug for InMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("InMemory")
    }
}
