//! Answers questions about a shop from its snapshot: the tools, their wording, and MCP.
//!
//! This crate writes no file, parses no source and downloads nothing. Its items are the internals
//! of the two binaries, and may change in any release.

#![doc(hidden)]

pub mod answer;
pub mod diff;
pub mod environment;
pub mod git;
pub mod http;
mod listing;
pub mod logging;
pub mod mcp;
pub mod memory;
pub mod mount;
pub mod options;
pub mod root;
pub mod search;
pub mod service;
pub mod token;
pub mod tool;
pub mod tools;
mod workers;
