//! Paths as a code host knows them.

use std::path::{Path, PathBuf};

use itertools::Itertools;

/// The git repository that holds a shop, if any does.
pub struct Repository<'a> {
    root: &'a Path,
    folder: Option<PathBuf>,
}

impl<'a> Repository<'a> {
    pub fn around(root: &'a Path) -> Self {
        let real_root = root.canonicalize().unwrap_or_default();
        let folder = real_root.ancestors().find(|folder| folder.join(".git").exists());
        Self { root, folder: folder.map(Path::to_owned) }
    }

    /// Behind any links, since a code host knows a linked package only where its files are.
    pub fn path(&self, in_shop: &str) -> String {
        let real = || {
            let file = self.root.join(in_shop).canonicalize().ok()?;
            let names = file.strip_prefix(self.folder.as_ref()?).ok()?.iter();
            Some(names.map(|name| name.to_string_lossy()).join("/"))
        };
        real().unwrap_or_else(|| in_shop.to_owned())
    }
}
