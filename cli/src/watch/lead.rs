//! What the watches of one snapshot tell each other, by locks that die with their process.

use std::fs::{File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use anyhow::{Context, Result};
use magesnap_format::Store;
use magesnap_indexer::build::BuildOptions;
use magesnap_indexer::walk;
use same_file::Handle;

/// The leader holds it. It is not the store's lock, so `magesnap index` can run in between builds.
const LEADER_LOCK: &str = ".watch";
/// The leader holds it while the snapshot is behind the shop, and its time says since when. Its
/// text is the fault of the last update.
const UPDATE_LOCK: &str = ".update";

/// The right to watch a shop and to embed for its snapshot.
pub struct Lead {
    path: PathBuf,
    lock: Handle,
    update: File,
}

/// What a follower can tell of the leader.
pub enum Leader {
    Gone,
    Behind { since: Instant },
    Idle { fault: Option<String> },
}

impl Lead {
    /// Nothing if another process has it.
    pub fn take(options: &BuildOptions) -> Result<Option<Self>> {
        let BuildOptions { root, output, .. } = options;
        options.check_output()?;
        if !output.is_dir() {
            // A wrong root must leave no folder behind.
            walk::walk(root, &options.walk)?;
        }
        let update = Store::lock_file(output, UPDATE_LOCK)?;
        let lock = Store::lock_file(output, LEADER_LOCK)?;
        let lock = match lock.try_lock() {
            Ok(()) => Handle::from_file(lock),
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(cause)) => Err(cause),
        };
        let lock = lock.with_context(|| format!("cannot write to {}", output.display()))?;
        Ok(Some(Self { path: output.join(LEADER_LOCK), lock, update }))
    }

    /// It is lost with the snapshot's folder, when that is deleted or the shop is replaced.
    pub fn is_held(&self) -> bool {
        Handle::from_path(&self.path).is_ok_and(|found| found == self.lock)
    }

    pub fn tell_behind(&self, since: Instant) -> io::Result<()> {
        self.update.lock()?;
        self.update.set_modified(SystemTime::now() - since.elapsed())
    }

    pub fn tell_idle(&mut self, fault: Option<&str>) -> io::Result<()> {
        let file = &mut self.update;
        let written = (file.set_len(0).and_then(|()| file.rewind()))
            .and_then(|()| file.write_all(fault.unwrap_or_default().as_bytes()));
        file.unlock().and(written)
    }
}

impl Leader {
    pub fn new(snapshot: &Path) -> Self {
        let is_held = |file: &File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        let is_there = File::open(snapshot.join(LEADER_LOCK)).is_ok_and(|file| is_held(&file));
        match File::open(snapshot.join(UPDATE_LOCK)) {
            Ok(file) if is_there && is_held(&file) => {
                let modified = file.metadata().and_then(|file| file.modified()).ok();
                let age = modified.and_then(|at| at.elapsed().ok()).unwrap_or_default();
                let now = Instant::now();
                Self::Behind { since: now.checked_sub(age).unwrap_or(now) }
            }
            Ok(file) if is_there => {
                Self::Idle { fault: io::read_to_string(file).ok().filter(|it| !it.is_empty()) }
            }
            _ => Self::Gone,
        }
    }
}
