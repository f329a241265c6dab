//! A segment's vectors, as rows of signed bytes.

use super::forest;
pub use super::row::{CardHash, Row};
use crate::{Blob, Result, Role, Segment, Store, Table, Tables};

/// The rows, one after another.
const VALUES: Table<[u8]> = Table::new(Role::VECTORS, "values");
/// For each row, four bytes for its file's number and four for its scale.
const HEADS: Table<[u8]> = Table::new(Role::VECTORS, "heads");
/// For each row, its [`CardHash`].
const CARDS: Table<[u8]> = Table::new(Role::VECTORS, "cards");
/// What was taken out of every row, by a digest of what made it. Only the next build reads it.
pub const BACKGROUND: Table<Vec<f32>> = Table::new(Role::VECTORS, "background");

/// The vectors blob of a segment. `store` lends a scratch file.
pub fn write(rows: &[Row<'_>], store: &Store) -> Result<Tables> {
    let head = |row: &Row<'_>| [row.file.to_le_bytes(), row.scale.to_le_bytes()];
    let mut tables = forest::write(rows, store)?;
    tables.put_bytes(&VALUES, "", rows.iter().flat_map(|row| row.values).copied().collect());
    tables.put_bytes(&HEADS, "", rows.iter().flat_map(head).flatten().collect());
    tables.put_bytes(&CARDS, "", rows.iter().flat_map(|row| row.card).collect());
    Ok(tables)
}

/// A segment's rows, read in place, in the order of their files.
#[derive(Clone, Copy)]
pub struct VectorIndex<'a> {
    blob: &'a Blob,
    values: &'a [u8],
    heads: &'a [[[u8; 4]; 2]],
    cards: &'a [CardHash],
}

impl Segment {
    /// Gives `None` for a segment that was built without vectors.
    pub fn vectors(&self) -> Result<Option<VectorIndex<'_>>> {
        if !self.has(Role::VECTORS) {
            return Ok(None);
        }
        let blob = self.blob(Role::VECTORS)?;
        let bytes = |table| blob.bytes(table, "").map(Option::unwrap_or_default);
        Ok(Some(VectorIndex {
            blob,
            values: bytes(&VALUES)?,
            heads: bytes(&HEADS)?.as_chunks().0.as_chunks().0,
            cards: bytes(&CARDS)?.as_chunks().0,
        }))
    }
}

impl<'a> VectorIndex<'a> {
    pub fn row_count(&self) -> usize {
        self.heads.len()
    }

    /// The values of all rows, for a scan.
    pub fn matrix(&self) -> &'a [u8] {
        self.values
    }

    /// The file and the scale of each row.
    pub fn heads(&self) -> impl Iterator<Item = (u32, f32)> + use<'a> {
        self.heads
            .iter()
            .map(|[file, scale]| (u32::from_le_bytes(*file), f32::from_le_bytes(*scale)))
    }

    pub fn rows(self) -> impl Iterator<Item = Row<'a>> {
        (0..self.row_count()).filter_map(move |number| self.row(number))
    }

    pub fn row_of(&self, file: u32) -> Option<Row<'a>> {
        self.row(self.heads.binary_search_by_key(&file, |head| u32::from_le_bytes(head[0])).ok()?)
    }

    /// Up to `count` of `files` that the forest finds near `query`. Gives `None` if this version
    /// of arroy cannot read the forest, so that the caller scans the rows.
    pub fn near(
        &self,
        query: &[u8],
        count: usize,
        files: impl Iterator<Item = u32>,
    ) -> Option<Vec<u32>> {
        forest::near(self.blob, query, count, &files.collect())
    }

    fn row(&self, number: usize) -> Option<Row<'a>> {
        let [file, scale] = *self.heads.get(number)?;
        let dimensions = self.values.len() / self.heads.len();
        Some(Row {
            file: u32::from_le_bytes(file),
            card: *self.cards.get(number)?,
            scale: f32::from_le_bytes(scale),
            values: self.values.get(number * dimensions..)?.get(..dimensions)?,
        })
    }
}
