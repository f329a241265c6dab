//! The file in a shop's root that tells of a write. It is locked for as long as its writer lives.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use magesnap_analysis::paths::normalized;
use same_file::Handle;
use serde::{Deserialize, Serialize};

use crate::{Cause, Error, Result};

const NAME: &str = ".magesnap-journal";
const COMMIT: &str = "\ncommit\n";

#[derive(Default, Serialize, Deserialize)]
pub struct Change {
    pub title: String,
    /// Each file with the hash of what it held before.
    pub rewrites: Vec<(String, String)>,
    /// In the order in which they are made.
    pub moves: Vec<(String, String)>,
}

impl Change {
    fn paths(&self) -> impl Iterator<Item = &String> {
        let moved = self.moves.iter().flat_map(|(from, to)| [from, to]);
        self.rewrites.iter().map(|(path, _)| path).chain(moved)
    }
}

/// What a writer has left behind.
pub struct Left {
    pub change: Change,
    pub is_committed: bool,
}

pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    pub fn create(root: &Path) -> io::Result<Self> {
        let path = root.join(NAME);
        let journal = Self { file: File::create_new(&path)?, path };
        journal.lock()?.ok_or_else(|| io::Error::other("another write is under way"))
    }

    /// Waits for a writer that still lives.
    pub fn open(root: &Path) -> Result<Option<(Self, Left)>> {
        let (path, mut text) = (root.join(NAME), Vec::new());
        let journal = match File::open(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file.and_then(|file| Self { file, path: path.clone() }.lock()),
        };
        let Some(mut journal) = journal.map_err(Error::at(&path))? else { return Ok(None) };
        journal.file.read_to_end(&mut text).map_err(Error::at(&path))?;
        let is_committed = text.ends_with(COMMIT.as_bytes());
        // No draft is made before the first line is whole.
        let first_line = text.split(|byte| *byte == b'\n').next().unwrap_or_default();
        let change: Change = serde_json::from_slice(first_line).unwrap_or_default();
        // A journal may come with any checkout.
        if change.paths().any(|it| it.is_empty() || normalized(it).ok().as_ref() != Some(it)) {
            return Cause::Files.refuse(format!("{NAME} names a file outside the shop; remove it"));
        }
        Ok(Some((journal, Left { change, is_committed })))
    }

    /// Nothing if another run has removed it meanwhile.
    fn lock(self) -> io::Result<Option<Self>> {
        self.file.lock()?;
        let own = Handle::from_file(self.file.try_clone()?)?;
        Ok(Handle::from_path(&self.path).is_ok_and(|it| it == own).then_some(self))
    }

    pub fn record(&mut self, change: &Change) -> io::Result<()> {
        self.append(&serde_json::to_vec(change)?)
    }

    pub fn commit(&mut self) -> io::Result<()> {
        self.append(COMMIT.as_bytes())
    }

    /// Takes back as much of a commit as was written.
    pub fn revoke(&mut self, change: &Change) -> io::Result<()> {
        let length = serde_json::to_vec(change)?.len() as u64;
        self.file.set_len(length.min(self.file.metadata()?.len()))
    }

    pub fn remove(&self) -> io::Result<()> {
        fs::remove_file(&self.path)
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)?;
        self.file.sync_all()
    }
}
