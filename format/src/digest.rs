//! The two checksums of a blob.
//!
//! SHA-256 names a blob, so that any tool can check it. BLAKE3 is as strong and many times faster
//! on a CPU without SHA instructions, so a reader checks that one before its first answer.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::error::Damage;
use crate::manifest::BlobEntry;
use crate::{Error, Result};

/// Takes a blob's bytes, and gives its entry for the manifest.
#[derive(Default)]
pub(crate) struct Digests {
    size: u64,
    sha256: Sha256,
    blake3: blake3::Hasher,
}

impl Digests {
    pub(crate) fn update(&mut self, bytes: &[u8]) {
        self.size += bytes.len() as u64;
        self.sha256.update(bytes);
        self.blake3.update(bytes);
    }

    pub(crate) fn of_file(path: &Path) -> io::Result<Self> {
        let mut digests = Self::default();
        io::copy(&mut io::BufReader::with_capacity(1 << 16, File::open(path)?), &mut digests)?;
        Ok(digests)
    }

    pub(crate) fn into_entry(self, role: &str) -> BlobEntry {
        BlobEntry {
            role: role.to_owned(),
            size: self.size,
            sha256: hex::encode(self.sha256.finalize()),
            blake3: self.blake3.finalize().to_string(),
            memory: None,
        }
    }
}

impl Write for Digests {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl BlobEntry {
    /// Checks the size and the fast checksum of the blob in the snapshot at `dir`.
    pub fn check(&self, dir: &Path) -> Result<()> {
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(self.open(dir)?).map_err(Error::reading(&self.path(dir)))?;
        self.expect_digest(dir, hasher.finalize().to_string() == self.blake3)
    }

    /// Checks the size and both checksums.
    pub(crate) fn check_fully(&self, dir: &Path) -> Result<()> {
        self.open(dir)?;
        let path = self.path(dir);
        let found = Digests::of_file(&path).map_err(Error::reading(&path))?;
        self.expect_digest(dir, found.into_entry(&self.role) == *self)
    }

    /// The whole blob, checked.
    pub(crate) fn read(&self, dir: &Path) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(dir)?.read_to_end(&mut bytes).map_err(Error::reading(&self.path(dir)))?;
        self.expect_digest(dir, blake3::hash(&bytes).to_string() == self.blake3)?;
        Ok(bytes)
    }

    /// Opens the blob if it has the right size.
    pub(crate) fn open(&self, dir: &Path) -> Result<File> {
        let path = self.path(dir);
        let file = File::open(&path).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => self.damaged(dir, Damage::Missing),
            _ => Error::reading(&path)(cause),
        })?;
        match file.metadata().map_err(Error::reading(&path))?.len() {
            found if found == self.size => Ok(file),
            found => Err(self.damaged(dir, Damage::Size { found, expected: self.size })),
        }
    }

    fn expect_digest(&self, dir: &Path, matches: bool) -> Result<()> {
        if matches { Ok(()) } else { Err(self.damaged(dir, Damage::Digest)) }
    }

    fn damaged(&self, dir: &Path, fault: Damage) -> Error {
        Error::DamagedBlob { path: self.path(dir), role: self.role.clone(), fault }
    }
}
