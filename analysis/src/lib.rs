//! What a shop means: names, symbols, edges, and each Magento subject, as plain typed values.
//!
//! This crate knows nothing of MCP, LSP, the wording of answers or the disk.

#![doc(hidden)]

mod cache;
pub mod classes;
mod clip;
mod error;
pub mod files;
pub mod layout;
pub mod near;
pub mod paths;
pub mod phrases;
pub mod routing;
mod shop;

pub use cache::Cache;
pub use clip::clip;
pub use error::{Error, Result};
pub use shop::{Analysis, Shop};
