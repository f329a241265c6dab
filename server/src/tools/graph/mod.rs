//! Tools that follow calls, events and data through the code.

mod data;
mod quality;

use crate::tool::Tool;

#[rustfmt::skip]
pub fn tools() -> Vec<Tool> {
    vec![
        data::trace_data_flow::tool(),
        data::find_table_usage::tool(),
        data::find_attribute::tool(),
        quality::complexity::tool(),
        quality::ast_search::tool(),
        quality::find_null_risks::tool(),
        quality::find_dataobject_issues::tool(),
        quality::enrich::tool(),
    ]
}
