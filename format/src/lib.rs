//! The bytes of a magesnap snapshot: records, blobs, the manifest, archives and their verification.
//!
//! Readers that both programs need, such as [`types`] and [`receivers`], live here too.
//!
//! This crate knows nothing of Magento's merge rules, of parsers or of MCP. Its items are the
//! internals of the two binaries, and may change in any release.

#![doc(hidden)]

pub mod archive;
mod blob;
pub mod builtin;
pub mod context;
pub mod design;
pub mod di;
mod digest;
mod error;
pub mod generated;
pub mod layouts;
pub mod manifest;
mod packed;
pub mod receivers;
pub mod records;
pub mod requirejs;
pub mod rules;
pub mod search;
mod segment;
mod snapshot;
mod store;
pub mod strings;
mod table;
pub mod text;
pub mod trace;
pub mod types;
mod words;

pub use blob::Blob;
pub use error::{Error, Result};
pub use manifest::Manifest;
pub use segment::{FileRef, Segment};
pub use snapshot::{Scope, Snapshot};
pub use store::Store;
pub use table::{Record, Role, Table, Tables, encode};
