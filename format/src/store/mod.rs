//! A snapshot's folder while it is being written.
//!
//! Blobs land and are synced first, and the manifest is renamed in last, so whatever interrupts a
//! writer leaves the last snapshot whole.

mod ownership;

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;

pub(crate) use self::ownership::check_type;
use crate::blob::lmdb;
use crate::digest::Digests;
use crate::files::entries;
use crate::manifest::{BLOBS_DIR, BlobEntry, MANIFEST_FILE, SegmentEntry, is_digest};
use crate::{Error, Manifest, Result, Role, Tables};

const LOCK_FILE: &str = ".lock";
/// Unfinished files. Nothing here outlives the next writer's start.
const DRAFTS_DIR: &str = ".drafts";
/// Segments that an interrupted build had finished. They stay until a build is published.
const RESUME_DIR: &str = ".resume";

/// The right to write to a snapshot's folder. The lock is the system's, so it dies with the process.
pub struct Store {
    dir: PathBuf,
    drafts: AtomicU64,
    /// The blobs here that are known to be sound, by name.
    sound: HashMap<String, BlobEntry>,
    _lock: File,
}

impl Store {
    /// Refuses a folder in which a link or a foreign file has the name of a part of a snapshot.
    pub fn lock(dir: &Path) -> Result<Self> {
        let lock = Self::lock_file(dir, LOCK_FILE)?;
        lock.try_lock().map_err(|cause| match cause {
            TryLockError::WouldBlock => Error::Locked(dir.to_owned()),
            TryLockError::Error(cause) => Error::writing(dir)(cause),
        })?;
        let (drafts, sound) = Default::default();
        let store = Self { dir: dir.to_owned(), drafts, sound, _lock: lock };
        store.clear(DRAFTS_DIR, is_number);
        for folder in [BLOBS_DIR, DRAFTS_DIR] {
            fs::create_dir_all(dir.join(folder)).map_err(Error::writing(dir))?;
        }
        Ok(store)
    }

    /// Opens a file in the snapshot's folder for the caller to lock, and leaves its content alone.
    pub fn lock_file(dir: &Path, name: &str) -> Result<File> {
        let path = dir.join(name);
        ownership::check(dir)?;
        check_type(&path, fs::Metadata::is_file)?;
        fs::create_dir_all(dir)
            .and_then(|()| File::options().write(true).create(true).truncate(false).open(path))
            .map_err(Error::writing(dir))
    }

    /// Deletes the snapshot at `dir`, and the folder too if it holds nothing else.
    pub fn remove(dir: &Path) -> Result<()> {
        if !dir.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            return Ok(());
        }
        let store = Self::lock(dir)?;
        fs::remove_file(dir.join(MANIFEST_FILE)).ok();
        store.clear(RESUME_DIR, is_inputs_digest);
        store.clear(BLOBS_DIR, is_digest);
        drop(store);
        fs::remove_file(dir.join(LOCK_FILE)).map_err(Error::writing(dir))?;
        fs::remove_dir(dir).ok();
        Ok(())
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// A new path in the store's scratch folder.
    pub fn draft(&self) -> PathBuf {
        self.dir.join(DRAFTS_DIR).join(self.drafts.fetch_add(1, Ordering::Relaxed).to_string())
    }

    pub fn add_tables(&self, role: Role, tables: Tables) -> Result<BlobEntry> {
        let draft = self.draft();
        lmdb::write(&draft, tables).map_err(|cause| self.failed(lmdb::into_io(cause)))?;
        let entry = Digests::of_file(&draft).map_err(Error::reading(&draft))?.into_entry(role.0);
        self.land(&draft, &entry)?;
        Ok(entry)
    }

    /// Adds a blob that is a plain file.
    pub fn add_bytes(&self, role: Role, bytes: &[u8]) -> Result<BlobEntry> {
        let draft = self.draft();
        fs::write(&draft, bytes).map_err(|cause| self.failed(cause))?;
        let mut digests = Digests::default();
        digests.update(bytes);
        let entry = digests.into_entry(role.0);
        self.land(&draft, &entry)?;
        Ok(entry)
    }

    /// Spares [`Self::adopt`] from reading blobs of this store that the caller knows to be sound.
    pub fn trust(&mut self, blobs: impl Iterator<Item = BlobEntry>) {
        self.sound = blobs.map(|blob| (blob.sha256.clone(), blob)).collect();
    }

    /// Makes a blob of the snapshot at `source`, which may be this one, a sound blob of this store.
    /// Gives `false` if it is damaged there.
    pub fn adopt(&self, source: &Path, entry: &BlobEntry) -> Result<bool> {
        if self.sound.get(&entry.sha256) == Some(entry) || entry.check(&self.dir).is_ok() {
            return Ok(true);
        }
        if entry.check(source).is_err() {
            return Ok(false);
        }
        let draft = self.draft();
        // `fs::copy` would bring the source's permissions along.
        let copy = || io::copy(&mut File::open(entry.path(source))?, &mut File::create(&draft)?);
        copy().map_err(|cause| self.failed(cause))?;
        self.land(&draft, entry)?;
        Ok(true)
    }

    /// Gives a finished draft its name.
    pub(crate) fn land(&self, draft: &Path, entry: &BlobEntry) -> Result<()> {
        replace(draft, &entry.path(&self.dir)).map_err(|cause| self.failed(cause))
    }

    /// Notes a finished segment, for the next build to take up if this one is interrupted.
    pub fn remember(&self, segment: &SegmentEntry) -> Result<()> {
        let (folder, draft) = (self.dir.join(RESUME_DIR), self.draft());
        let note = serde_json::to_vec(segment).expect("a segment's entry is plain JSON");
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(&draft, note))
            .and_then(|()| fs::rename(&draft, folder.join(&segment.inputs)))
            .map_err(|cause| self.failed(cause))
    }

    /// The segments that interrupted builds had finished. A half-written note is passed over.
    pub fn remembered(&self) -> Vec<SegmentEntry> {
        entries(&self.dir.join(RESUME_DIR))
            .filter(|note| note.file_type().is_ok_and(|kind| kind.is_file()))
            .filter_map(|note| serde_json::from_slice(&fs::read(note.path()).ok()?).ok())
            .filter(|entry: &SegmentEntry| entry.blobs.iter().all(|blob| is_digest(&blob.sha256)))
            .collect()
    }

    /// Makes `manifest` the snapshot. All of its blobs must have landed.
    pub fn publish(&self, manifest: &Manifest) -> Result<()> {
        self.publish_bytes(manifest, &manifest.to_bytes())
    }

    /// As [`Self::publish`], keeping the exact bytes, which may hold fields of a later version.
    pub(crate) fn publish_bytes(&self, manifest: &Manifest, bytes: &[u8]) -> Result<()> {
        let previous = Manifest::read(&self.dir).ok();
        let write = || {
            let draft = self.draft();
            fs::write(&draft, bytes)?;
            sync_dir(&self.dir.join(BLOBS_DIR))?;
            replace(&draft, &self.dir.join(MANIFEST_FILE))?;
            sync_dir(&self.dir)
        };
        write().map_err(|cause| self.failed(cause))?;
        self.clear(RESUME_DIR, is_inputs_digest);
        self.sweep(previous.iter().chain([manifest]));
        Ok(())
    }

    /// Removes the blobs that none of `kept` names. A server may still be opening the previous
    /// snapshot, so that one is kept too. A blob that cannot go now goes next time.
    fn sweep<'a>(&self, kept: impl Iterator<Item = &'a Manifest>) {
        let kept: BTreeSet<&str> = kept.flat_map(Manifest::blobs).map(|b| &*b.sha256).collect();
        self.remove_files(BLOBS_DIR, |name| is_digest(name) && !kept.contains(name));
    }

    /// Removes the store's own files from `folder`, and the folder if that empties it.
    fn clear(&self, folder: &str, is_own: fn(&str) -> bool) {
        self.remove_files(folder, is_own);
        fs::remove_dir(self.dir.join(folder)).ok();
    }

    /// Leftovers do no harm, so a failure is passed over.
    fn remove_files(&self, folder: &str, is_chosen: impl Fn(&str) -> bool) {
        for file in entries(&self.dir.join(folder)) {
            if file.file_name().to_str().is_some_and(&is_chosen) {
                fs::remove_file(file.path()).ok();
            }
        }
    }

    pub(crate) fn failed(&self, cause: io::Error) -> Error {
        Error::writing(&self.dir)(cause)
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.clear(DRAFTS_DIR, is_number);
    }
}

fn replace(draft: &Path, path: &Path) -> io::Result<()> {
    File::options().write(true).open(draft)?.sync_all()?;
    fs::rename(draft, path)
}

fn sync_dir(dir: &Path) -> io::Result<()> {
    // Windows cannot open a folder as a file, and journals its renames.
    if cfg!(unix) { File::open(dir)?.sync_all() } else { Ok(()) }
}

fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_inputs_digest(name: &str) -> bool {
    name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}
