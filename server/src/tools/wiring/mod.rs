//! Tools over Magento's merged configuration.

mod acl;
pub mod data;
pub mod di;
pub mod entry_points;
pub mod find_config;
mod makers;
pub mod module_structure;
pub mod overview;
pub mod trace_config;
pub mod validate_config;

use crate::tool::Tool;

#[rustfmt::skip]
pub fn tools() -> Vec<Tool> {
    vec![
        overview::tool(),
        module_structure::tool(),
        find_config::tool(),
        di::find_preference::tool(),
        di::find_plugin::tool(),
        di::find_di_wiring::tool(),
        di::trace_dependency::tool(),
        di::find_implementors::tool(),
        validate_config::tool(),
        entry_points::find_observer::tool(),
        entry_points::find_controller::tool(),
        entry_points::find_api::tool(),
        entry_points::find_graphql::tool(),
        entry_points::find_cron::tool(),
        data::find_db_schema::tool(),
        data::find_trigger::tool(),
        data::find_fieldset::tool(),
        trace_config::tool(),
    ]
}
