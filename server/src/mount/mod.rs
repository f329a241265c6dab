//! A snapshot's folder, and whichever sound snapshot was last published there.

mod added;
mod arguments;
mod staleness;

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Duration;

use itertools::Itertools;
use magesnap_analysis::{Analysis, Cache, Error, Result};
use magesnap_format::manifest::MANIFEST_FILE;
use magesnap_format::{Manifest, Snapshot};

use self::added::Added;
pub use self::arguments::mounts;
pub use self::staleness::is_stale;
use crate::git::EarlierFiles;

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// Long enough for a first question to be answered before the rest is verified.
const HEAD_START: Duration = Duration::from_millis(400);

/// What builds the snapshot, if that happens in the same process.
pub trait Builder: Send + Sync {
    /// Comes before each question, and may wait a little for a build that is under way. Fails if
    /// there is nothing to answer from.
    fn prepare(&self, mount: &Mount) -> Result<()>;

    /// Why the snapshot is behind the shop, if it is.
    fn outdated(&self) -> Option<String>;

    /// The shop of `now`, with `files` in place of its own.
    fn earlier_state(&self, now: &Snapshot, files: &EarlierFiles) -> Result<Snapshot>;
}

pub struct Mount {
    pub name: String,
    pub dir: PathBuf,
    pub root: Option<PathBuf>,
    pub builder: Option<Arc<dyn Builder>>,
    current: RwLock<Option<Arc<Served>>>,
    /// Held through a refresh, so that a slow one cannot undo a later one.
    refreshing: Mutex<()>,
}

/// One snapshot, with what was derived from it. A call keeps it until it has answered.
pub struct Served {
    analysis: Analysis,
    /// The shop's files, if the server was told where they are.
    pub root: Option<PathBuf>,
    builder: Option<Arc<dyn Builder>>,
    added: Added,
    manifest_bytes: Vec<u8>,
    /// For what depends on the model alone, and passes to the next snapshot with the same one.
    /// Loading it anew would slow a search after each swap, and scatter its weights over the heap.
    pub(crate) model_cache: Arc<Cache>,
}

/// The snapshot of that name, or the first, ready for a question.
pub fn served(mounts: &[Arc<Mount>], name: Option<&str>) -> Result<Arc<Served>> {
    let Some(mount) = mounts.iter().find(|mount| name.is_none_or(|name| mount.name == name)) else {
        let names = mounts.iter().map(|mount| &mount.name).format(", ");
        return Err(Error::invalid(format!("`snapshot` must be one of {names}.")));
    };
    mount.builder.iter().try_for_each(|builder| builder.prepare(mount))?;
    Ok(mount.current()?)
}

impl Mount {
    pub const DEFAULT_NAME: &str = "default";

    pub fn new(name: &str, dir: PathBuf, root: Option<PathBuf>) -> Self {
        let (current, refreshing) = Default::default();
        Self { name: name.to_owned(), dir, root, builder: None, current, refreshing }
    }

    /// The first time, this reads the manifest and verifies nothing yet.
    pub fn current(&self) -> magesnap_format::Result<Arc<Served>> {
        if let Some(served) = self.served() {
            return Ok(served);
        }
        let served = self.read(Manifest::read_bytes(&self.dir)?)?;
        let mut current = self.current.write().unwrap_or_else(PoisonError::into_inner);
        Ok(Arc::clone(current.get_or_insert(served)))
    }

    /// Serves the snapshot that is now in the folder, if it is another one and all of it is sound.
    pub fn refresh(&self) -> magesnap_format::Result<()> {
        let _alone = self.refreshing.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = Manifest::read_bytes(&self.dir)?;
        if self.served().is_none_or(|served| served.manifest_bytes != bytes) {
            let served = self.read(bytes)?;
            served.snapshot.open_all()?;
            tracing::info!(
                "serving the snapshot {} as {}",
                served.snapshot.manifest().id(),
                self.name
            );
            *self.current.write().unwrap_or_else(PoisonError::into_inner) = Some(served);
        }
        Ok(())
    }

    fn served(&self) -> Option<Arc<Served>> {
        self.current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn read(&self, manifest_bytes: Vec<u8>) -> magesnap_format::Result<Arc<Served>> {
        let manifest = Manifest::parse(&manifest_bytes, &self.dir.join(MANIFEST_FILE))?;
        let old = self.served();
        let snapshot = match &old {
            Some(old) => old.snapshot.successor(manifest),
            None => Snapshot::new(&self.dir, manifest),
        };
        let alike = old.filter(|old| old.snapshot.manifest().model == snapshot.manifest().model);
        Ok(Arc::new(Served {
            analysis: Analysis::new(snapshot),
            root: self.root.clone(),
            builder: self.builder.clone(),
            added: Added::default(),
            manifest_bytes,
            model_cache: alike.map(|old| Arc::clone(&old.model_cache)).unwrap_or_default(),
        }))
    }
}

/// Polls, since file events do not cross the bind mounts and volumes that snapshots live on.
pub(crate) fn follow(mount: &Arc<Mount>) {
    let mount = Arc::downgrade(mount);
    std::thread::spawn(move || {
        std::thread::sleep(HEAD_START);
        let first = mount.upgrade().and_then(|mount| mount.served());
        if let Some(Err(error)) = first.map(|served| served.snapshot.open_all()) {
            tracing::error!("{error}");
        }
        let mut last_fault = None;
        while let Some(refreshed) =
            mount.upgrade().map(|mount| (mount.refresh(), mount.served().is_some()))
        {
            let fault = match refreshed {
                (Err(error), true) => Some(error.to_string()),
                _ => None,
            };
            if let Some(fault) = fault.as_ref().filter(|_| fault != last_fault) {
                tracing::warn!("still serving the last sound snapshot: {fault}");
            }
            // Trying a damaged snapshot again means hashing its new blobs again, so that waits longer.
            std::thread::sleep(POLL_INTERVAL * if fault.is_some() { 4 } else { 1 });
            last_fault = fault;
            crate::memory::release_if_due();
        }
    });
}

impl Served {
    /// Why any answer may lack something that is in the shop by now.
    pub(crate) fn outdated(&self) -> Result<Option<String>> {
        Ok(match (&self.builder, &self.root) {
            (Some(builder), _) => builder.outdated(),
            (None, Some(root)) => self.added.in_words(root, &self.snapshot)?,
            (None, None) => None,
        })
    }
}

impl Deref for Served {
    type Target = Analysis;

    fn deref(&self) -> &Analysis {
        &self.analysis
    }
}
