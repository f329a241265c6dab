//! Why an edit was not made.

use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", .0.message)]
    Refused(Refusal),

    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },

    /// A write failed after its first file may have changed.
    #[error("{0}. Nothing is lost: the next run that writes completes the change")]
    Interrupted(Box<Self>),

    /// Rector could not be run, or gave no report.
    #[error("{0}")]
    Rector(String),

    #[error("the shop cannot be indexed: {0:#}")]
    Index(anyhow::Error),

    #[error(transparent)]
    Analysis(#[from] magesnap_analysis::Error),

    #[error(transparent)]
    Snapshot(#[from] magesnap_format::Error),
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { path: path.to_owned(), cause }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Refusal {
    pub cause: Cause,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    /// The old name is of nothing that can be renamed, or the new one is no name for it.
    Name,
    Taken,
    /// A dependency declares or uses the name.
    Dependency,
    /// Magento derives something from the name, or the name from something.
    Convention,
    /// A place means the symbol, but cannot follow it alone.
    Entangled,
    /// The result has a new finding, or differs in effect.
    Effect,
    /// The files are not as the plan needs them.
    Files,
}

impl Cause {
    pub(crate) fn refuse<T>(self, message: impl Into<String>) -> Result<T> {
        Err(Error::Refused(Refusal { cause: self, message: message.into() }))
    }
}
