//! A shop's folder, with files that are not saved in it.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::Path;

/// The bytes of files by their paths in the shop. `None` stands for a file that is gone.
pub type Unsaved = BTreeMap<String, Option<Vec<u8>>>;

#[derive(Clone, Copy)]
pub struct Root<'a> {
    pub folder: &'a Path,
    /// These count in place of the folder's files.
    pub unsaved: &'a Unsaved,
}

impl<'a> Root<'a> {
    /// The folder as it is.
    pub fn saved(folder: &'a Path) -> Self {
        static NOTHING: Unsaved = Unsaved::new();
        Self { folder, unsaved: &NOTHING }
    }
}

impl Deref for Root<'_> {
    type Target = Path;

    fn deref(&self) -> &Path {
        self.folder
    }
}
