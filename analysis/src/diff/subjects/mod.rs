//! What is compared: each module here gives the changes of one subject.

pub mod arguments;
pub mod entry_points;
mod inherited;
pub mod modules;
pub mod plugins;
pub mod schema;
pub mod storefront;
