//! The tool table. Each tool is one file, and one line in its group's list.

pub mod graph;
pub mod storefront;
pub mod text;
pub mod wiring;

use crate::tool::Tool;

/// A heading of the tool reference, and the tools under it.
pub type Group = (&'static str, fn() -> Vec<Tool>);

pub const GROUPS: [Group; 4] = [
    ("Search and read", text::tools),
    ("Wiring", wiring::tools),
    ("Code graph", graph::tools),
    ("Storefront", storefront::tools),
];

pub fn all() -> Vec<Tool> {
    GROUPS.iter().flat_map(|(_, tools)| tools()).collect()
}
