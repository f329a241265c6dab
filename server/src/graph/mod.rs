//! The code graph: who calls a method, and what a call goes on to run.
//!
//! No edge is stored. A question resolves the calls that it meets, up to a stated bound.

pub mod callers;
pub mod carriers;
mod diagram;
pub mod entries;
pub mod methods;
pub mod nearby;
mod outline;
pub mod queue;
pub mod reach;
pub mod share;
pub mod tree;
pub mod walk;
