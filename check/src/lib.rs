//! What is wrong with a shop: the rules of `magesnap check`, and their findings.
//!
//! This crate knows nothing of MCP, LSP or report formats. It reads no file but the baseline.

#![doc(hidden)]

mod baseline;
mod causes;
mod compare;
mod file;
mod finding;
mod identity;
mod locate;
mod places;
mod plugins;
mod region;
mod requests;
mod rule;
mod rules;
mod run;
mod selection;
mod silence;
mod slip;
mod views;

pub use baseline::Baseline;
pub use compare::{differences, newly_failing, newly_failing_nearby};
pub use finding::{Finding, Fix, ReportedEdit};
pub use identity::Identity;
pub use magesnap_format::records::finding::Severity;
pub use region::{Position, Region};
pub use rule::{Rule, example_files};
pub use rules::{SUBJECTS, Subject, all_rules, rule_named};
pub use run::{findings, findings_in};
pub use selection::Selection;
