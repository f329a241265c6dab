//! Answers questions about a shop from its snapshot: the tools, their wording, and MCP.
//!
//! This crate writes no file, parses no source and downloads nothing. Its items are the internals
//! of the two binaries, and may change in any release.

#![doc(hidden)]

pub mod answer;
mod classes;
pub mod diff;
pub mod environment;
mod error;
mod files;
mod graph;
pub mod http;
mod layout;
mod listing;
pub mod logging;
pub mod mcp;
pub mod near;
pub mod paths;
mod phrases;
mod references;
pub mod routing;
pub mod search;
pub mod service;
mod shop;
pub mod tool;
pub mod tools;

pub use error::{Result, ToolError};
pub use shop::Shop;
