//! `magesnap lsp`, driven as an editor drives it.

mod behaviour;
pub mod editor;
mod features;
mod gifts;
mod rename;
mod typing;
