//! Where a build puts its blobs.

use magesnap_format::manifest::{BlobEntry, SegmentEntry};
use magesnap_format::{Result, Role, Store, Tables};

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Disk(&'a Store),
    /// For an overlay, which reads the blobs that it keeps from its base's folder.
    Memory,
}

impl<'a> Destination<'a> {
    pub fn store(self) -> Option<&'a Store> {
        match self {
            Self::Disk(store) => Some(store),
            Self::Memory => None,
        }
    }

    pub fn add_tables(self, role: Role, tables: Tables) -> Result<BlobEntry> {
        match self {
            Self::Disk(store) => store.add_tables(role, tables),
            Self::Memory => Ok(BlobEntry::in_memory(role, tables)),
        }
    }

    pub fn remember(self, segment: &SegmentEntry) -> Result<()> {
        self.store().map_or(Ok(()), |store| store.remember(segment))
    }
}
