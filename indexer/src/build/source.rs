//! A file on its way into a segment.

use std::borrow::Cow;
use std::path::Path;
use std::time::SystemTime;
use std::{fs, io};

use magesnap_format::manifest::Tier;
use magesnap_format::records::file::FileClass;

use super::inputs::ContentHash;
use super::stamps::StampCache;
use crate::walk::SourceFile;

pub struct Source {
    pub path: String,
    pub class: FileClass,
    pub size: u64,
    /// As it was when the build began.
    pub hash: ContentHash,
    /// Whether secrets were replaced in `held`.
    pub masked: bool,
    /// The content, if it is not to be read from the disk again.
    held: Option<Vec<u8>>,
}

impl Source {
    pub fn tier(&self) -> Tier {
        Tier::of(&self.class)
    }

    pub fn read(&self, root: &Path) -> io::Result<Cow<'_, [u8]>> {
        match &self.held {
            Some(bytes) => Ok(bytes.into()),
            None => fs::read(root.join(&self.path)).map(Cow::Owned),
        }
    }

    /// Fixes the content, as the `masked` text if there is one. Even the hash is then that of the
    /// masked text, since the original's would let a reader test guesses at the secrets.
    pub fn hold(&mut self, original: Vec<u8>, masked: Option<String>) {
        self.masked = masked.is_some();
        let bytes = masked.map_or(original, String::into_bytes);
        self.hash = blake3::hash(&bytes).into();
        self.held = Some(bytes);
    }
}

/// The hash of a file that cannot be read.
pub const UNREADABLE: ContentHash = [0; 32];

/// Hashes the files that `cache` does not know, and brings it up to date.
pub fn hash_all(
    root: &Path,
    files: Vec<SourceFile>,
    cache: &StampCache,
    walked_at: SystemTime,
) -> Vec<Source> {
    let hashes = cache.hashes(&files, walked_at, |file| {
        Some(blake3::hash(&fs::read(root.join(&file.path)).ok()?).into())
    });
    let source = |(file, hash): (SourceFile, Option<ContentHash>)| Source {
        path: file.path,
        class: file.class,
        size: file.stamp.size,
        hash: hash.unwrap_or(UNREADABLE),
        masked: false,
        held: None,
    };
    files.into_iter().zip(hashes).map(source).collect()
}
