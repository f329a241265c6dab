//! Tools over Magento's merged configuration.

pub mod di;
mod fieldset_tables;
pub mod find_api;
pub mod find_config;
pub mod find_controller;
pub mod find_cron;
pub mod find_db_schema;
pub mod find_fieldset;
pub mod find_graphql;
pub mod find_observer;
pub mod find_trigger;
pub mod handlers;
pub mod listing;
pub mod module_structure;
pub mod trace_config;
pub mod validate_config;

use crate::tool::Tool;

#[rustfmt::skip]
pub fn tools() -> Vec<Tool> {
    vec![
        module_structure::tool(),
        find_config::tool(),
        di::find_preference::tool(),
        di::find_plugin::tool(),
        di::find_di_wiring::tool(),
        di::trace_dependency::tool(),
        di::find_implementors::tool(),
        validate_config::tool(),
        find_observer::tool(),
        find_controller::tool(),
        find_api::tool(),
        find_graphql::tool(),
        find_cron::tool(),
        find_db_schema::tool(),
        find_trigger::tool(),
        find_fieldset::tool(),
        trace_config::tool(),
    ]
}
