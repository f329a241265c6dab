//! End-to-end tests: the fixture shop, through the real indexer and the real server.
//!
//! They are one binary, a file for each subject, because every test binary costs a link.

#![cfg(test)]

mod archives;
mod awkward;
mod browser;
mod build;
mod call_chains;
mod callers;
mod check;
mod damage;
mod declarations;
mod describe;
mod di;
mod diff;
mod diffs;
mod dispatches;
mod emails;
mod entry_points;
mod errors;
mod explain;
mod flows;
mod http;
mod impact;
mod init;
mod interruptions;
mod laptop;
mod layout;
mod links;
mod models;
mod odd_clients;
mod plugin_order;
mod protocol;
mod references;
mod rivals;
mod rules;
mod running;
mod schema;
mod scripts;
mod search;
mod secrets;
mod serving;
mod settings;
mod sketch;
mod soak;
mod store_config;
mod support;
mod templates;
mod text_tools;
mod translations;
mod ui;
mod ui_components;
mod watch;
