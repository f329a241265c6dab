//! Reads a shop, applies Magento's rules, and writes its snapshot: walk, scan, embed, link, publish.
//!
//! This crate knows nothing of commands, answers, pages or language models.

#![doc(hidden)]

pub mod build;
mod cache;
pub mod descriptions;
pub mod embed;
mod link;
pub mod net;
pub mod overlay;
pub mod scan;
mod search;
pub mod walk;

pub use link::dom::{Node, merge_roots};
pub use magesnap_lookup::etc::{ConfigType, Id};
