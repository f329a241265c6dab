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

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    #[test]
    fn a_panic_in_parallel_work_is_the_error_of_that_work_alone() {
        let halves = |odd: u32| {
            let half = |it: u32| if it.is_multiple_of(2) { it / 2 } else { panic!("{it} is odd") };
            super::guarded(|| Ok([2, odd, 4].into_par_iter().map(half).sum::<u32>()))
        };
        assert!(halves(3).unwrap_err().to_string().contains("a fault in magesnap"));
        assert_eq!(halves(6).unwrap(), 6);
    }
}
