//! What the object manager needs to build an object, and what keeps it from doing so.

mod graph;
mod recipe;

pub use self::graph::{AreaGraph, Edge, Graph};
pub use self::recipe::{Flaw, Given, Need, Recipe, parameter_place};
