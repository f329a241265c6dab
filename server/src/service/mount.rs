//! A snapshot's folder, and whichever sound snapshot was last published there.

use std::any::{Any, TypeId};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Duration;

use foldhash::HashMap;
use magesnap_format::manifest::MANIFEST_FILE;
use magesnap_format::types::Remembered;
use magesnap_format::{Manifest, Snapshot};

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// Long enough for a first question to be answered before the rest is verified.
const HEAD_START: Duration = Duration::from_millis(400);

pub struct Mount {
    pub name: String,
    pub dir: PathBuf,
    pub root: Option<PathBuf>,
    current: RwLock<Option<Arc<Served>>>,
    /// Held through a refresh, so that a slow one cannot undo a later one.
    refreshing: Mutex<()>,
}

/// One snapshot, with what was derived from it. A call keeps it until it has answered.
pub struct Served {
    pub snapshot: Snapshot,
    /// The shop's files, if the server was told where they are.
    pub root: Option<PathBuf>,
    manifest_bytes: Vec<u8>,
    cache: Cache,
    /// For what depends on the model alone, and passes to the next snapshot with the same one.
    /// Loading it anew would slow a search after each swap, and scatter its weights over the heap.
    pub(crate) model_cache: Arc<Cache>,
    types: Mutex<Arc<Remembered>>,
}

/// Values that are costly to make, by their types.
#[derive(Default)]
pub(crate) struct Cache(Mutex<HashMap<TypeId, Arc<CacheSlot>>>);

type CacheSlot = Mutex<Option<Arc<dyn Any + Send + Sync>>>;

impl Mount {
    pub const DEFAULT_NAME: &str = "default";

    pub fn new(name: &str, dir: PathBuf, root: Option<PathBuf>) -> Self {
        let (current, refreshing) = Default::default();
        Self { name: name.to_owned(), dir, root, current, refreshing }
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
        let alike = self.served().filter(|old| old.snapshot.manifest().model == manifest.model);
        let snapshot = Snapshot::new(&self.dir, manifest);
        Ok(Arc::new(Served {
            types: Mutex::default(),
            snapshot,
            root: self.root.clone(),
            manifest_bytes,
            cache: Cache::default(),
            model_cache: alike.map(|old| Arc::clone(&old.model_cache)).unwrap_or_default(),
        }))
    }
}

/// Polls, since file events do not cross the bind mounts and volumes that snapshots live on.
pub(super) fn follow(mount: &Arc<Mount>) {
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
            super::memory::release_if_due();
        }
    });
}

impl Served {
    /// Most questions meet the same large base classes. Starting afresh bounds the memory.
    pub(crate) fn remembered_types(&self) -> Arc<Remembered> {
        const MAX_NAMES: usize = 4000;
        let mut types = self.types.lock().unwrap_or_else(PoisonError::into_inner);
        if types.names() > MAX_NAMES {
            *types = Arc::default();
        }
        Arc::clone(&types)
    }

    pub(crate) fn cached<T: Send + Sync + 'static>(
        &self,
        make: impl FnOnce() -> crate::Result<T>,
    ) -> crate::Result<Arc<T>> {
        self.cache.get(make)
    }
}

impl Cache {
    /// Each type has a lock of its own, so that making one value does not hold up the others.
    pub(crate) fn get<T: Send + Sync + 'static>(
        &self,
        make: impl FnOnce() -> crate::Result<T>,
    ) -> crate::Result<Arc<T>> {
        let slot = {
            let mut cache = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(cache.entry(TypeId::of::<T>()).or_default())
        };
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = slot.clone().and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let value = Arc::new(make()?);
        *slot = Some(value.clone());
        Ok(value)
    }
}
