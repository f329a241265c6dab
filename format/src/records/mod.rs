//! What a snapshot knows, as plain records, each beside the table that holds it.
//!
//! Records are CBOR with numbered fields. A released number keeps its meaning for ever, and a new
//! field is an `Option` or `#[cbor(default)]`, so that older snapshots still decode.

pub mod admin;
pub mod browser;
pub mod code;
pub mod command;
pub mod component;
pub mod composer;
pub mod cron;
pub mod declaration;
pub mod di;
pub mod dictionary;
pub mod dispatch;
pub mod email;
pub mod entry_point;
pub mod event;
mod expression;
pub mod facts;
pub mod file;
pub mod finding;
pub mod graphql;
pub mod hierarchy;
pub mod indexer;
pub mod ineffective;
pub mod layout;
mod list;
pub mod measure;
pub mod names;
pub mod operation;
pub mod passed_over;
pub mod php;
pub mod phrase;
pub mod place;
pub mod queue;
pub mod requirejs;
pub mod route;
pub mod schema;
pub mod script;
pub mod setting;
pub mod spelling;
pub mod sql;
pub mod theme;
pub mod tree;
pub mod ui_component;
pub mod webapi;
pub mod xml;
