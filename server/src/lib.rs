//! Answers questions about a shop from its snapshot: the tools, their wording, and MCP.
//!
//! This crate writes no file, parses no source and downloads nothing. Its items are the internals
//! of the two binaries, and may change in any release.

#![doc(hidden)]

pub mod answer;
pub mod diff;
pub mod environment;
pub mod http;
mod listing;
pub mod logging;
pub mod mcp;
pub mod search;
pub mod service;
pub mod tool;
pub mod tools;
