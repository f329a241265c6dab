//! Which files name which others, as far as one file can tell.
//!
//! A name is a hash, and nothing is resolved: two files are linked when one uses the name that the
//! other has. So a segment depends on no other, and an edit relinks nothing.

use crate::{Result, Role, Segment, Table, Tables};

/// For each file, four bytes for its name and four for where its part of [`USES`] ends.
const HEADS: Table<[u8]> = Table::new(Role::TERMS, "link_heads");
/// Four bytes for each name that a file uses.
const USES: Table<[u8]> = Table::new(Role::TERMS, "link_uses");

const NO_NAME: u32 = 0;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct FileLinks {
    /// What other files call it: its class, or its id as a template or a script.
    pub name: Option<u32>,
    /// Sorted, and each once.
    pub uses: Vec<u32>,
}

/// `files[n]` belongs to the file of number `n`.
pub fn write(files: &[FileLinks]) -> Tables {
    let (mut heads, mut uses, mut end) = (Vec::new(), Vec::new(), 0);
    for file in files {
        end += file.uses.len() as u32;
        heads.extend([file.name.unwrap_or(NO_NAME), end].map(u32::to_le_bytes).as_flattened());
        uses.extend(file.uses.iter().flat_map(|name| name.to_le_bytes()));
    }
    let mut tables = Tables::default();
    tables.put_bytes(&HEADS, "", heads);
    tables.put_bytes(&USES, "", uses);
    tables
}

/// A segment's links, read in place.
#[derive(Clone, Copy)]
pub struct LinkIndex<'a> {
    heads: &'a [[[u8; 4]; 2]],
    uses: &'a [[u8; 4]],
}

impl Segment {
    pub fn links(&self) -> Result<LinkIndex<'_>> {
        let blob = self.blob(Role::TERMS)?;
        let bytes = |table| blob.bytes(table, "").map(Option::unwrap_or_default);
        Ok(LinkIndex {
            heads: bytes(&HEADS)?.as_chunks().0.as_chunks().0,
            uses: bytes(&USES)?.as_chunks().0,
        })
    }
}

impl<'a> LinkIndex<'a> {
    pub fn name_of(&self, file: usize) -> Option<u32> {
        Some(u32::from_le_bytes(self.heads.get(file)?[0])).filter(|name| *name != NO_NAME)
    }

    pub fn uses_of(&self, file: usize) -> impl ExactSizeIterator<Item = u32> + use<'a> {
        let end = |file: usize| {
            self.heads.get(file).map_or(0, |[_, end]| u32::from_le_bytes(*end) as usize)
        };
        let uses = self.uses.get(file.checked_sub(1).map_or(0, end)..end(file));
        uses.unwrap_or_default().iter().copied().map(u32::from_le_bytes)
    }

    /// Those of all files, one after another.
    pub fn uses(&self) -> impl Iterator<Item = u32> + use<'a> {
        self.uses.iter().copied().map(u32::from_le_bytes)
    }
}
