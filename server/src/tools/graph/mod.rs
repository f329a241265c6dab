//! Tools that follow calls, events and data through the code.

mod analyze_diff;
mod calls;
mod data;
mod error_parser;
mod explain;
mod flows;
mod impact;
mod quality;
mod tool_call;

use crate::tool::Tool;

#[rustfmt::skip]
pub fn tools() -> Vec<Tool> {
    vec![
        explain::tool(),
        calls::find_callers::tool(),
        calls::trace_call_chain::tool(),
        calls::find_event_dispatchers::tool(),
        calls::find_event_flow::tool(),
        flows::trace_flow::tool(),
        flows::trace_api::tool(),
        flows::trace_shipping_chain::tool(),
        flows::performance_profile::tool(),
        impact::impact_analysis::tool(),
        impact::find_test::tool(),
        data::trace_data_flow::tool(),
        data::find_table_usage::tool(),
        data::find_attribute::tool(),
        error_parser::tool(),
        analyze_diff::tool(),
        quality::complexity::tool(),
        quality::ast_search::tool(),
        quality::find_null_risks::tool(),
        quality::find_dataobject_issues::tool(),
        quality::enrich::tool(),
    ]
}
