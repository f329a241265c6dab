//! Tools that follow data: tables, the keys of models, and attributes.

mod access;
pub mod find_attribute;
pub mod find_table_usage;
mod focus;
mod queries;
mod relays;
mod table_classes;
pub mod trace_data_flow;
