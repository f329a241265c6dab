//! The language server: the protocol, open documents and their positions.
//!
//! This crate knows nothing of tables or of Magento's rules.

#![doc(hidden)]

mod client;
mod diagnostics;
mod documents;
mod features;
mod framing;
mod rector;
mod session;
mod text;
mod uri;
mod view;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};
use magesnap_format::STACK_SIZE;
use magesnap_indexer::build::BuildOptions;

pub use self::session::serve;

/// What keeps the snapshot of a shop up to date with its saved files.
pub trait Watch: Send + Sync {
    /// By the shop's settings as they are now.
    fn options(&self) -> Result<BuildOptions>;

    /// How far an update is, if one is under way, or why the last one failed.
    fn progress(&self) -> Result<Option<String>, String>;
}

fn spawn(work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(work).map(drop)
}

/// A panic ends one piece of work, and not the server.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(anyhow!("it hit a fault in magesnap; the log has the place")))
}
