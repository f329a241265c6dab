//! What can go wrong with a snapshot. Each message names the cause and the remedy.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no snapshot at {0}; build one with `magesnap index`, or name its folder")]
    NoSnapshot(PathBuf),

    #[error(
        "{path} is not a valid manifest ({cause}); build or load the snapshot again, or use `index --force`"
    )]
    BadManifest { path: PathBuf, cause: String },

    #[error(
        "{path} has format {found}, but this build reads up to format {known}; upgrade magesnap"
    )]
    NewerFormat { path: PathBuf, found: u64, known: u32 },

    #[error("the {role} blob {path} {fault}; build or load the snapshot again")]
    DamagedBlob { path: PathBuf, role: String, fault: Damage },

    #[error(
        "a record in the table `{table}` cannot be read ({cause}); rebuild with `magesnap index --force`"
    )]
    BadRecord { table: &'static str, cause: String },

    #[error("this snapshot has no `{0}` data; rebuild it with this version's `magesnap index`")]
    MissingCapability(String),

    #[error("{path} is not a whole snapshot archive: {cause}; fetch or save it again")]
    BadArchive { path: PathBuf, cause: String },

    #[error(
        "cannot tell the compression from the name {0}; end it in .tar.zst, .tar.gz, .tgz or .tar"
    )]
    ArchiveName(PathBuf),

    #[error("another magesnap is writing to {0}; wait for it to end")]
    Locked(PathBuf),

    #[error("{0} is a link, and magesnap writes through none; remove it, or name the real place")]
    Link(PathBuf),

    #[error("{0} is no part of a snapshot, so it stays; move it away, or name another place")]
    Foreign(PathBuf),

    #[error("cannot read {path}: {cause}")]
    Read { path: PathBuf, cause: io::Error },

    #[error("cannot write {path}: {cause}; check the free space and the permissions there")]
    Write { path: PathBuf, cause: io::Error },

    #[error("the snapshot's database failed: {0}")]
    Database(heed::Error),
}

/// How a blob differs from what the manifest says of it.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("is missing")]
    Missing,
    #[error("has {found} bytes in place of {expected}")]
    Size { found: u64, expected: u64 },
    #[error("does not match its checksum")]
    Digest,
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }
}

impl From<heed::Error> for Error {
    fn from(cause: heed::Error) -> Self {
        Self::Database(cause)
    }
}
