//! Tools that follow data: tables, the keys of models, and attributes.

pub mod find_attribute;
pub mod find_table_usage;
pub mod trace_data_flow;
