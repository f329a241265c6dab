//! Writes the few files that magesnap puts in a project.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

/// Gives `path` this content, whole or not at all. A file that is there keeps its permissions.
pub fn replace(path: &Path, content: &str) -> Result<()> {
    let write = || {
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // A temporary file's usual mode would hide the file from the owner's team.
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(path) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(content.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
