//! The tools that follow calls, events and names through the code.

mod analyze_diff;
mod call_chains;
mod callers;
mod dispatches;
mod error_parser;
mod explain;
mod flows;
mod follow_ups;
mod impact;
mod links;
mod named;
mod occurrences;
mod references;
