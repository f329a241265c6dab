//! A file on its way into a segment.

use std::time::SystemTime;

use magesnap_format::manifest::Tier;
use magesnap_format::records::file::FileClass;
use magesnap_format::{Result, Segment};

use super::content::{Content, UNREADABLE};
use super::stamps::StampCache;
use crate::cache::ContentHash;
use crate::walk::{Root, SourceFile};

pub struct HashedFile {
    pub path: String,
    pub class: FileClass,
    pub tier: Tier,
    pub size: u64,
    /// Of its [`Content`] when the build began.
    pub hash: ContentHash,
    /// The content, if it is not to be read from the disk again.
    held: Option<Box<Content>>,
}

impl HashedFile {
    /// One whose content does not come from the disk.
    pub fn holding(path: String, class: FileClass, content: Content) -> Self {
        let (tier, size) = (Tier::for_file(&path, &class), content.text.len() as u64);
        Self { path, class, tier, size, hash: content.hash, held: Some(Box::new(content)) }
    }

    /// All files of a segment, as it has them.
    pub fn stored(segment: &Segment) -> Result<Vec<Self>> {
        let mut files = Vec::new();
        for block in segment.blocks()? {
            let text = block.text()?;
            files.extend(block.files().map(|(file, range)| {
                let content = Content::stored(&file, &text[range]);
                Self::holding(file.path.clone(), file.class.clone(), content)
            }));
        }
        Ok(files)
    }

    pub fn read(&self, root: Root<'_>) -> Content {
        if let Some(content) = &self.held {
            return Content::clone(content);
        }
        let content = Content::read_unmasked(root, &self.path);
        // `hash` is that of the masked text, so bytes that have it need no second search.
        if content.hash == self.hash { content } else { content.mask(&self.path, None) }
    }

    /// Fixes the content, so that no later edit can slip a secret in.
    pub fn hold(&mut self, content: Content) {
        self.hash = content.hash;
        self.held = Some(Box::new(content));
    }
}

/// Hashes the files that `cache` does not know, and brings it up to date.
pub fn hash_all(
    root: Root<'_>,
    files: Vec<SourceFile>,
    cache: &StampCache,
    walked_at: SystemTime,
) -> Vec<HashedFile> {
    let hashes = cache.hashes(&files, walked_at, |file| {
        Some(Content::read(root, &file.path).hash).filter(|hash| *hash != UNREADABLE)
    });
    let hashed = |(file, hash): (SourceFile, Option<ContentHash>)| HashedFile {
        tier: Tier::for_file(&file.path, &file.class),
        path: file.path,
        class: file.class,
        size: file.stamp.size,
        hash: hash.unwrap_or(UNREADABLE),
        held: None,
    };
    files.into_iter().zip(hashes).map(hashed).collect()
}
