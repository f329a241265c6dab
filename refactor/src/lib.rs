//! Edit plans, their atomic application, and the Rector worker.
//!
//! This crate knows nothing of MCP or LSP.

#![doc(hidden)]

mod arguments;
mod checkout;
mod error;
mod judge;
mod plan;
pub mod rector;
pub mod rename;
mod shop_path;
mod splice;
mod writer;

pub use arguments::arguments_following;
pub use checkout::{Checkout, current};
pub use error::{Cause, Error, Refusal, Result};
pub use judge::{Extent, Renamed, Verdict};
pub use plan::Plan;
pub use shop_path::shop_path;
pub use writer::{begin, write, write_in_steps};
