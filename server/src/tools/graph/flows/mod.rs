//! Tools that start from a way into the shop, and follow what it runs.

mod hot_spots;
mod outputs;
mod page;
pub mod performance_profile;
pub mod trace_api;
pub mod trace_flow;
pub mod trace_shipping_chain;
