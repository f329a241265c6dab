//! End-to-end tests: the fixture shop, through the real indexer and the real server.
//!
//! They are one binary, with a file for each subject, because every test binary costs a link.

#![cfg(test)]

mod architecture;
mod commands;
mod frozen;
mod golden;
mod graph;
mod lsp;
#[cfg(unix)]
mod packaging;
mod rector;
mod rename;
mod server;
mod snapshots;
mod storefront;
mod support;
mod text;
mod wiring;
