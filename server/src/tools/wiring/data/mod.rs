//! Tools over tables, their triggers, and the fields that are copied between them.

pub mod find_db_schema;
pub mod find_fieldset;
pub mod find_trigger;
