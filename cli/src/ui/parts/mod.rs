//! The pieces that several pages show.

pub mod chains;
pub mod changes;
pub mod choices;
pub mod code;
pub mod files;
pub mod findings;
pub mod flow;
pub mod names;
pub mod references;
pub mod themes;
