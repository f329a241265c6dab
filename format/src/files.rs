//! Writes single files so that no link is followed, and no interruption leaves a trace for good.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::{Error, Result};

/// The folder of a shop that holds what magesnap makes by default.
const PROJECT_DIR: &str = ".magesnap";
const DRAFT_PREFIX: &str = ".magesnap-draft-";

/// Gives `path` the content that `write` makes, whole or not at all. A new file follows the umask,
/// and one that is there keeps its permissions. A link is replaced, not followed.
pub fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let replace = || {
        let folder = parent(path);
        fs::create_dir_all(folder)?;
        remove_abandoned_drafts(folder);
        let mut draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, new_draft)?;
        if let Some(old) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        write(draft.as_file_mut())?;
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    replace().map_err(Error::writing(path))
}

/// A draft is locked for as long as its writer lives.
fn new_draft(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // Where there are no locks, no draft counts as abandoned either.
    file.lock().ok();
    // Another writer may have removed it before the lock. This error brings a new name.
    if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
}

fn remove_abandoned_drafts(folder: &Path) {
    for entry in entries(folder) {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock_shared().is_ok()
        {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// A temporary folder that no other user can enter, whatever the umask.
pub fn private_folder() -> io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("magesnap-").tempdir()
}

/// Fails if the way to `path` leads through a link in the shop at `root`.
pub fn refuse_links_in(root: &Path, path: &Path) -> Result<()> {
    let Ok(root) = root.canonicalize() else { return Ok(()) };
    refuse_links(path, |link| parent(link).canonicalize().is_ok_and(|at| at.starts_with(&root)))
}

/// Fails if the way to `path` leads through a link at or in [`PROJECT_DIR`], which can come with
/// any checkout.
pub(crate) fn refuse_project_links(path: &Path) -> Result<()> {
    refuse_links(path, |link| link.iter().any(|name| name == PROJECT_DIR))
}

fn refuse_links(path: &Path, is_untrusted: impl Fn(&Path) -> bool) -> Result<()> {
    // With a slash at its end, a link would pass for its target.
    let path = path.components().as_path();
    let link = path.ancestors().find(|step| step.is_symlink() && is_untrusted(step));
    link.map_or(Ok(()), |link| Err(Error::Link(link.to_owned())))
}

/// What can be listed of `folder`.
pub(crate) fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}
