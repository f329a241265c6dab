//! What a shop means: names, symbols, edges, and each Magento subject, as plain typed values.
//!
//! This crate knows nothing of MCP, LSP, the wording of answers or the disk.

#![doc(hidden)]

pub mod attributes;
pub mod browser;
mod cache;
pub mod classes;
pub mod composer_patches;
pub mod config;
pub mod contents;
pub mod cron;
pub mod data;
mod deadline;
pub mod di;
pub mod diagnosis;
pub mod diff;
pub mod edit;
pub mod editor;
pub mod emails;
mod error;
pub mod etc;
pub mod events;
pub mod files;
pub mod graph;
pub mod graphql;
pub mod hints;
pub mod impact;
pub mod indexers;
pub mod layout;
pub mod modules;
pub mod needs;
pub mod objects;
pub mod operations;
pub mod overrides;
pub mod overview;
pub mod owners;
pub mod patch;
pub mod paths;
pub mod phrases;
pub mod quality;
pub mod query;
pub mod references;
pub mod resolve;
pub mod routing;
pub mod schema;
pub mod scripts;
pub mod settings;
mod shop;
mod symbol;
pub mod templates;
pub mod themes;
pub mod ui_components;
pub mod uses;
pub mod words;
pub mod xsd;

pub use cache::Cache;
pub use deadline::Deadline;
pub use error::{Error, Result};
pub use magesnap_lookup::{ClassName, IdKind, near};
pub use shop::{Analysis, Shop};
pub use symbol::{MemberName, ModuleName, ShopPath, Symbol, SymbolKind};
pub use words::clip;
