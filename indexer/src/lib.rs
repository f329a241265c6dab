//! Reads a shop, applies Magento's rules, and writes its snapshot.
//!
//! Only the command line may call the server's library. The pipeline knows nothing of tools. The
//! items here are for the binary and the fuzz targets, and may change in any release.

#![doc(hidden)]

mod build;
mod cli;
mod describe;
mod embed;
mod feedback;
mod files;
mod link;
mod net;
mod scan;
mod search;
mod ui;
mod walk;
mod watch;

pub use cli::run;
pub use link::dom::{ConfigType, Id, Node};
pub use scan::{decode, php, xml};
