//! What a change to a method, a class or a module would touch.

pub mod call_sites;
mod calls;
pub mod class;
mod declarations;
mod found;
pub mod module;
mod storefront;
pub mod tested_by;
mod views;

pub use self::found::{Effect, Found};
