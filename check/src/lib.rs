//! What is wrong with a shop: the rules of `magesnap check`, and their findings.
//!
//! This crate knows nothing of MCP, LSP, report formats or the disk.

#![doc(hidden)]

mod file;
mod finding;
mod locate;
mod rule;
mod rules;
mod run;

pub use finding::{Finding, Fix};
pub use magesnap_format::records::finding::Severity;
pub use rule::Rule;
pub use rules::{SUBJECTS, Subject, all_rules, rule_named};
pub use run::{Selection, findings};
