//! Tools that find and show code as it is written.

pub mod batch;
pub mod diff;
pub mod excerpt;
pub mod find_class;
pub mod find_method;
pub mod grep;
pub mod list_files;
mod list_snapshots;
pub mod read;
pub mod search;
mod stats;
mod workings;

use crate::tool::Tool;

#[rustfmt::skip]
pub fn tools() -> Vec<Tool> {
    vec![
        search::tool(),
        find_class::tool(),
        find_method::tool(),
        read::tool(),
        grep::tool(),
        list_files::tool(),
        stats::tool(),
        list_snapshots::tool(),
        batch::tool(),
    ]
}
