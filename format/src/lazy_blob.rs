//! From an entry of the manifest to its blob.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use crate::blob::lmdb::Lmdb;
use crate::blob::{InMemory, Storage};
use crate::manifest::BlobEntry;
use crate::{Blob, Result, Role, Tables};

impl BlobEntry {
    /// The entry of a blob that is never written, and so has no checksums.
    pub fn in_memory(role: Role, tables: Tables) -> Self {
        let blob = Blob(Storage::Memory(tables.into_sorted().collect()));
        Self { role: role.0.to_owned(), memory: Some(InMemory(Arc::new(blob))), ..Self::default() }
    }
}

/// A blob that is verified and opened when it is first read.
pub(crate) struct LazyBlob {
    dir: Arc<Path>,
    pub(crate) entry: BlobEntry,
    blob: OnceLock<Arc<Blob>>,
}

impl LazyBlob {
    pub(crate) fn new(dir: &Arc<Path>, entry: &BlobEntry) -> Self {
        let in_memory = entry.memory.as_ref().map(|it| OnceLock::from(Arc::clone(&it.0)));
        Self { dir: Arc::clone(dir), entry: entry.clone(), blob: in_memory.unwrap_or_default() }
    }

    pub(crate) fn get(&self) -> Result<&Blob> {
        if let Some(blob) = self.blob.get() {
            return Ok(blob);
        }
        let blob = Blob::open_shared(&self.dir, &self.entry)?;
        Ok(self.blob.get_or_init(|| blob))
    }
}

impl Blob {
    /// Verifies and opens a blob, unless this process has the same content open already: heed
    /// refuses to open a path twice, and a new snapshot shares most of its blobs with the old.
    fn open_shared(dir: &Path, entry: &BlobEntry) -> Result<Arc<Self>> {
        static OPEN: Mutex<BTreeMap<String, Weak<Blob>>> = Mutex::new(BTreeMap::new());
        let open = || OPEN.lock().unwrap_or_else(PoisonError::into_inner);

        if let Some(blob) = open().get(&entry.sha256).and_then(Weak::upgrade) {
            return Ok(blob);
        }
        entry.check(dir)?;
        let mut open = open();
        if let Some(blob) = open.get(&entry.sha256).and_then(Weak::upgrade) {
            return Ok(blob);
        }
        let blob = Arc::new(Self(Storage::File(Lmdb::open(&entry.path(dir), entry.size)?)));
        if open.len().is_multiple_of(256) {
            open.retain(|_, blob| blob.strong_count() > 0);
        }
        open.insert(entry.sha256.clone(), Arc::downgrade(&blob));
        Ok(blob)
    }
}
