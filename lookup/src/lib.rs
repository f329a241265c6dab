//! How PHP and Magento look a name up in a snapshot: inheritance, generated classes, the object
//! manager, the merge of XML, the class behind a receiver, theme fallback and RequireJS.
//!
//! The linker and the analysis both ask here, so they cannot disagree. This crate knows nothing of
//! parsers, questions or answers.

#![doc(hidden)]

pub mod autoload;
pub mod builtin;
mod class;
mod class_name;
pub mod context;
pub mod design;
pub mod di;
pub mod dom;
pub mod etc;
pub mod generated;
mod id_kind;
pub mod layouts;
pub mod near;
pub mod paths;
pub mod receivers;
pub mod requirejs;
pub mod strings;
pub mod types;

pub use class_name::ClassName;
pub use id_kind::IdKind;
