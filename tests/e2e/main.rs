//! End-to-end tests: the fixture shop, through the real indexer and the real server.
//!
//! They are one binary, a file for each subject, because every test binary costs a link.

#![cfg(test)]

mod archives;
mod build;
mod damage;
mod describe;
mod http;
mod init;
mod interruptions;
mod laptop;
mod odd_clients;
mod protocol;
mod running;
mod serving;
mod settings;
mod soak;
mod support;
mod text_tools;
mod watch;
