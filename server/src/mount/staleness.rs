//! How the shop on disk differs from its snapshot.

use std::path::Path;

use magesnap_format::records::file::File;

/// Whether the file's content has changed or gone. Of a file whose text was withheld, only the
/// latter is known.
pub fn is_stale(root: &Path, file: &File) -> bool {
    let path = root.join(&file.path);
    let is_same = || std::fs::read(&path).is_ok_and(|content| file.was(&content));
    !path.is_file() || file.is_comparable() && !is_same()
}
