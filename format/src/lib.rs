//! The bytes of a magesnap snapshot: records, blobs, the manifest, archives and their verification.
//!
//! This crate knows nothing of what a record means, or of JSON answers.

#![doc(hidden)]

pub mod archive;
mod blob;
mod digest;
mod error;
pub mod files;
mod lazy_blob;
pub mod linked;
pub mod manifest;
pub mod name_index;
mod packed;
mod questions;
pub mod records;
pub mod rules;
mod run;
pub mod search;
mod segment;
mod snapshot;
mod store;
mod table;
pub mod text;
pub mod trace;
pub mod type_heads;
mod words;

pub use blob::Blob;
pub use error::{Error, Result};
pub use manifest::Manifest;
pub use segment::{FileRef, Segment, listing_tables};
pub use snapshot::{Scope, Snapshot};
pub use store::Store;
pub use table::{Record, Role, Table, Tables, encode};

/// The stack of each thread. Trees are scanned and read by recursion, within bounds that fit in it.
pub const STACK_SIZE: usize = 8 << 20;
