//! Tools that tell what a change would touch.

mod class;
pub mod find_test;
pub mod impact_analysis;
mod module;
mod storefront;
