//! Notices changes that raise no event in any folder of the shop: the root is replaced, a link
//! comes to lead elsewhere, or the file behind it is edited.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// What each of some paths led to when it was last looked at.
#[derive(Clone, Default, PartialEq)]
pub struct Stamps(BTreeMap<PathBuf, Option<Stamp>>);

#[derive(Clone, PartialEq)]
struct Stamp {
    target: PathBuf,
    inode: u64,
    /// A file's size and time. What changes inside a folder is told by events.
    content: Option<(u64, Option<SystemTime>)>,
}

impl Stamps {
    pub fn read(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(paths.into_iter().map(|path| (path.clone(), stamp(&path))).collect())
    }

    /// Where the paths led, without links.
    pub fn targets(&self) -> impl Iterator<Item = &Path> {
        self.0.values().flatten().map(|stamp| stamp.target.as_path())
    }

    /// Looks again, and says whether anything has changed.
    pub fn renew(&mut self) -> bool {
        let now = Self::read(self.0.keys().cloned());
        std::mem::replace(self, now) != *self
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let found = path.metadata().ok()?;
    Some(Stamp {
        target: path.canonicalize().ok()?,
        #[cfg(unix)]
        inode: std::os::unix::fs::MetadataExt::ino(&found),
        #[cfg(not(unix))]
        inode: 0,
        content: found.is_file().then(|| (found.len(), found.modified().ok())),
    })
}
