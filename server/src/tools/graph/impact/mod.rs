//! Tools that tell what a change would touch.

pub mod find_test;
pub mod impact_analysis;
