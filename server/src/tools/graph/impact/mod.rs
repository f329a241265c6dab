//! Tools that tell what a change would touch.

mod calls;
mod class;
mod declarations;
pub mod find_test;
mod found;
pub mod impact_analysis;
mod module;
mod storefront;
