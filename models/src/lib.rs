//! Text to terms and text to vectors: all that the indexer and the server must compute alike.
//!
//! This crate knows nothing of shops, snapshots or MCP. Its items are the internals of the two
//! binaries, and may change in any release.

#![doc(hidden)]

mod encoder;
mod error;
mod finder;
mod network;
pub mod similarity;
mod terms;
pub mod words;

pub use encoder::{Embedding, Encoder, Input, Pooling, Session};
pub use error::{Error, Result};
pub use finder::{TermFinder, WantedTerms};
pub use network::{Network, NetworkSession};
pub use terms::{Analyzer, Term, Terms};

/// Raise this when a text would give other terms. A snapshot records it, because a query finds
/// nothing in terms that were made another way.
pub const ANALYZER_VERSION: u32 = 1;
