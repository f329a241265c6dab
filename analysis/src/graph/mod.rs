//! The code graph: who calls a method, and what a call goes on to run.
//!
//! No edge is stored. A question resolves the calls that it meets, up to a stated bound.

pub mod callers;
pub mod carriers;
pub mod coverage;
pub mod dispatches;
pub mod down;
mod edge;
pub mod entries;
pub mod methods;
pub mod named;
pub mod neighbours;
pub mod page;
pub mod queue;
pub mod reach;
pub mod storage;
pub mod subsystems;
pub mod tree;
pub mod up;

pub use self::edge::{Certainty, Edge, EdgeKind};
