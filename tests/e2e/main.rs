//! End-to-end tests: the fixture shop, through the real indexer and the real server.
//!
//! They are one binary, a file for each subject, because every test binary costs a link.

#![cfg(test)]

mod archives;
mod build;
mod protocol;
mod support;
mod text_tools;
