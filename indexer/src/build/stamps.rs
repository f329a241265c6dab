//! A disposable cache of content hashes, which spares an update from reading every file and blob.
//!
//! It lies in the user's cache folder, because it differs between machines and a snapshot must not.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use foldhash::HashMap;
use magesnap_format::manifest::{BLOBS_DIR, BlobEntry};
use magesnap_format::{Manifest, encode};
use rayon::prelude::*;

use crate::cache::ContentHash;
use crate::walk::{SourceFile, Stamp};

/// A file that changed this shortly before a walk could change again without a new stamp. The
/// coarsest clock of a common file system ticks every two seconds.
const SETTLING_TIME: Duration = Duration::from_secs(2);
/// The cache of a shop that has not been indexed for this long is removed.
const SHELF_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);

/// A digest of a path and its stamp.
type Key = [u8; 32];

pub struct StampCache {
    file: Option<PathBuf>,
    hashes: HashMap<Key, ContentHash>,
}

pub trait Stamped: Sync {
    fn path(&self) -> &str;
    fn stamp(&self) -> Stamp;
}

impl Stamped for SourceFile {
    fn path(&self) -> &str {
        &self.path
    }

    fn stamp(&self) -> Stamp {
        self.stamp
    }
}

impl Stamped for (&BlobEntry, Stamp) {
    fn path(&self) -> &str {
        &self.0.sha256
    }

    fn stamp(&self) -> Stamp {
        self.1
    }
}

/// Those of the manifest's blobs that are sound in the snapshot at `dir`. Each is read only if it
/// has a new stamp.
pub fn sound_blobs<'a>(dir: &Path, manifest: &'a Manifest) -> Vec<&'a BlobEntry> {
    let at = SystemTime::now();
    let stamped = |blob: &'a BlobEntry| Some((blob, Stamp::new(&blob.path(dir).metadata().ok()?)));
    let blobs = Vec::from_iter(manifest.blobs().filter_map(stamped));
    let digest = |blob: &BlobEntry| blake3::hash(&encode((&blob.blake3, blob.size))).into();
    let check = |(blob, _): &(&BlobEntry, Stamp)| blob.check(dir).ok().map(|()| digest(blob));
    let found = StampCache::open(&dir.join(BLOBS_DIR)).hashes(&blobs, at, check);
    let blobs = blobs.into_iter().map(|(blob, _)| blob).zip(found);
    blobs.filter(|(blob, found)| *found == Some(digest(blob))).map(|(blob, _)| blob).collect()
}

struct Entry {
    key: Key,
    /// `None` for a file that cannot be read.
    hash: Option<ContentHash>,
    is_new: bool,
}

impl StampCache {
    /// The cache of the folder `root`. It is empty if it cannot be read.
    pub fn open(root: &Path) -> Self {
        let name = |root: PathBuf| blake3::hash(root.as_os_str().as_encoded_bytes()).to_string();
        Self::at(
            folder().zip(root.canonicalize().ok()).map(|(folder, root)| folder.join(name(root))),
        )
    }

    fn at(file: Option<PathBuf>) -> Self {
        let bytes = file.as_ref().and_then(|file| fs::read(file).ok()).unwrap_or_default();
        let hashes =
            bytes.as_chunks().0.as_chunks().0.iter().map(|&[key, hash]| (key, hash)).collect();
        Self { file, hashes }
    }

    pub fn forget(&mut self) {
        self.hashes.clear();
    }

    /// The hash of each file, from the cache or else from `hash`. The cache is then replaced.
    pub fn hashes<F: Stamped>(
        &self,
        files: &[F],
        walked_at: SystemTime,
        hash: impl Fn(&F) -> Option<ContentHash> + Sync,
    ) -> Vec<Option<ContentHash>> {
        let look_up = |file: &F| {
            let key = key(file.path(), file.stamp());
            let known = self.hashes.get(&key).copied();
            Entry { key, hash: known.or_else(|| hash(file)), is_new: known.is_none() }
        };
        let entries: Vec<Entry> = files.par_iter().map(look_up).collect();
        let settled =
            entries.iter().zip(files).filter(|(_, file)| has_settled(file.stamp(), walked_at));
        let settled = settled.map(|(entry, _)| entry);
        if settled.clone().any(|entry| entry.is_new && entry.hash.is_some()) {
            self.save(&Vec::from_iter(settled.filter_map(|entry| Some([entry.key, entry.hash?]))));
        }
        entries.iter().map(|entry| entry.hash).collect()
    }

    /// A failure only costs the next build some time, so it is passed over.
    fn save(&self, entries: &[[[u8; 32]; 2]]) {
        let Some(file) = &self.file else { return };
        let Some(folder) = file.parent() else { return };
        let write = || {
            fs::create_dir_all(folder)?;
            let draft = tempfile::NamedTempFile::new_in(folder)?;
            fs::write(&draft, entries.as_flattened().as_flattened())?;
            fs::rename(&draft, file)
        };
        write().ok();
        remove_old_caches(folder);
    }
}

fn has_settled(stamp: Stamp, walked_at: SystemTime) -> bool {
    let since_epoch = walked_at.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let settled_ns = since_epoch.saturating_sub(SETTLING_TIME).as_nanos() as i64;
    stamp.modified_ns.max(stamp.changed_ns) < settled_ns
}

fn key(path: &str, stamp: Stamp) -> Key {
    let numbers = [stamp.size, stamp.modified_ns as u64, stamp.changed_ns as u64, stamp.inode];
    // A hash is that of the masked text, so it holds only for the scanner that did the masking.
    let scanner = crate::scan::FINGERPRINT.as_bytes();
    blake3::hash(&[numbers.map(u64::to_le_bytes).as_flattened(), scanner, path.as_bytes()].concat())
        .into()
}

fn folder() -> Option<PathBuf> {
    let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().filter_map(env::var_os);
    let named = named.map(PathBuf::from).find(|folder| folder.is_absolute());
    Some(named.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("magesnap/stamps"))
}

fn remove_old_caches(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age =
            entry.metadata().and_then(|data| data.modified()).ok().and_then(|at| at.elapsed().ok());
        if age.is_some_and(|age| age > SHELF_LIFE) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use magesnap_format::records::file::{FileClass, FileKind, Language};

    use super::*;

    fn file(path: &str, changed_at_second: i64) -> SourceFile {
        let (language, kind) = (Language::Php, FileKind::Class);
        SourceFile {
            path: path.to_owned(),
            class: FileClass {
                language,
                kind,
                component: None,
                area: None,
                own: true,
                development: false,
            },
            stamp: Stamp {
                size: 9,
                modified_ns: 5,
                changed_ns: changed_at_second * 1_000_000_000,
                inode: 7,
            },
        }
    }

    #[test]
    fn knows_only_settled_files_with_the_same_stamp() {
        let folder = tempfile::tempdir().unwrap();
        let open = || StampCache::at(Some(folder.path().join("cache")));
        let walked_at = SystemTime::UNIX_EPOCH + Duration::from_secs(100);
        let files = [file("Old.php", 10), file("Recent.php", 99), file("Old.php", 11)];
        open().hashes(&files[..2], walked_at, |_| Some([1; 32]));

        assert_eq!(open().hashes(&files, walked_at, |_| None), [Some([1; 32]), None, None]);
    }
}
