//! A run of files with all that depends on them alone.

use std::ops::{Deref, Range};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::lazy_blob::LazyBlob;
use crate::manifest::SegmentEntry;
use crate::records::facts::Stored;
use crate::records::file::File;
use crate::records::place::Place;
use crate::{Blob, Error, Record, Result, Role, Table, Tables, name_index, packed};

/// One packed row of all files, in the order of their paths. A file's position there is its number.
const FILES: Table<Vec<File>> = Table::new(Role::FILES, "packed_files");
/// Format 1 does not pack it.
const PLAIN_FILES: Table<Vec<File>> = Table::new(Role::FILES, "files");

/// Neighbouring files compress far better together, and a block of this size still unpacks in a
/// fraction of a millisecond.
const BLOCK_SIZE: usize = 128 << 10;

pub struct Segment {
    pub entry: SegmentEntry,
    blobs: Vec<LazyBlob>,
    listing: OnceLock<Listing>,
}

pub(crate) struct Listing {
    pub(crate) files: Vec<File>,
    pub(crate) blocks: Vec<Range<usize>>,
}

impl Segment {
    /// Reads nothing yet. `dir` is the snapshot's folder.
    pub fn new(dir: &Path, entry: SegmentEntry) -> Self {
        let dir = Arc::from(dir);
        let blobs = entry.blobs.iter().map(|blob| LazyBlob::new(&dir, blob)).collect();
        Self { entry, blobs, listing: OnceLock::new() }
    }

    pub fn has(&self, role: Role) -> bool {
        self.entry.blobs.iter().any(|blob| blob.is(role))
    }

    pub fn blob(&self, role: Role) -> Result<&Blob> {
        let blob = self.blobs.iter().find(|blob| blob.entry.is(role));
        blob.ok_or_else(|| Error::MissingCapability(role.0.to_owned()))?.get()
    }

    /// In the order of their paths.
    pub fn files(&self) -> Result<impl ExactSizeIterator<Item = FileRef<'_>>> {
        let files = self.listing()?.files.iter().enumerate();
        Ok(files.map(|(number, file)| FileRef::new(self, number as u32, file)))
    }

    pub fn file(&self, path: &str) -> Result<Option<FileRef<'_>>> {
        let files = &self.listing()?.files;
        let number = files.binary_search_by(|file| file.path.as_str().cmp(path)).ok();
        Ok(number.map(|number| FileRef::new(self, number as u32, &files[number])))
    }

    pub fn file_number(&self, number: u32) -> Result<FileRef<'_>> {
        let file = self.listing()?.files.get(number as usize);
        Ok(FileRef::new(self, number, file.ok_or_else(|| FILES.unreadable("no such file"))?))
    }

    pub(crate) fn files_with(&self, key: &[u8]) -> Result<Vec<FileRef<'_>>> {
        let numbers = name_index::get(self.blob(Role::FACTS)?, key)?;
        numbers.into_iter().map(|number| self.file_number(number)).collect()
    }

    pub(crate) fn listing(&self) -> Result<&Listing> {
        if let Some(listing) = self.listing.get() {
            return Ok(listing);
        }
        let blob = self.blob(Role::FILES)?;
        let files =
            blob.get(&PLAIN_FILES, "")?.map_or_else(|| packed::read(blob, &FILES, 0), Ok)?;
        Ok(self.listing.get_or_init(|| Listing { blocks: block_ranges(&files), files }))
    }

    pub(crate) fn lazy_blobs(&self) -> &[LazyBlob] {
        &self.blobs
    }
}

/// The files blob of a segment.
pub fn listing_tables(files: Vec<File>) -> Tables {
    let mut tables = Tables::default();
    packed::write(&mut tables, &FILES, std::iter::once(&files));
    tables
}

/// The files of each block. It follows from their sizes, so it is not stored.
pub(crate) fn block_ranges(files: &[File]) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let (mut start, mut size) = (0, 0);
    for (number, file) in files.iter().enumerate() {
        size += file.size as usize;
        if size >= BLOCK_SIZE || number + 1 == files.len() {
            ranges.push(start..number + 1);
            (start, size) = (number + 1, 0);
        }
    }
    ranges
}

/// A file of a snapshot: its record, and the way to its text and facts.
#[derive(Clone, Copy)]
pub struct FileRef<'a> {
    pub segment: &'a Segment,
    /// The file's position in its segment.
    pub number: u32,
    pub file: &'a File,
}

impl<'a> FileRef<'a> {
    pub(crate) fn new(segment: &'a Segment, number: u32, file: &'a File) -> Self {
        Self { segment, number, file }
    }

    /// One part of the file's [`Facts`](crate::records::facts::Facts).
    pub fn facts<V: Record + Default>(self, table: &Table<V>) -> Result<V> {
        packed::read(self.segment.blob(table.role)?, table, self.number)
    }

    pub fn place(self, line: u32) -> Place {
        Place::new(&self.file.path, line)
    }
}

impl Stored for FileRef<'_> {
    fn read<V: Record + Default>(self, table: &Table<V>) -> Result<V> {
        self.facts(table)
    }
}

impl Deref for FileRef<'_> {
    type Target = File;

    fn deref(&self) -> &File {
        self.file
    }
}
