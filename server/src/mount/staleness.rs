//! How the shop on disk differs from its snapshot.

use std::path::Path;

use magesnap_format::records::file::File;

/// Whether the file's content has changed or gone. Of a masked file only the masked text is
/// known, so there it is whether the file has gone.
pub fn is_stale(root: &Path, file: &File) -> bool {
    let path = root.join(&file.path);
    match file {
        File { masked: true, .. } | File { skipped: Some(_), .. } => !path.is_file(),
        _ => !path.is_file() || !std::fs::read(path).is_ok_and(|content| file.was(&content)),
    }
}
