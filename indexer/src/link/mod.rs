//! Magento's rules: the facts that span files.
//!
//! Each [`Stage`] reads the segments and writes one blob. It runs again only when what it takes
//! from a file that it declared, or something that it looked up in the snapshot, has changed.

mod answers;
mod changed;
mod declarations;
mod di;
mod dictionaries;
mod dispatches;
pub mod dom;
mod emails;
mod entry_points;
mod hierarchy;
mod linker;
pub mod native;
mod numbers;
mod release;
mod run;
mod saved;
mod schema;
mod scripts;
pub mod secrets;
mod settings;
mod stage;
mod unread;
mod views;

use linker::Linker;
pub use run::Linking;
pub use saved::locked_settings;
pub use stage::{Linked, Sources, Stage};

/// The stage that a stage must come after to use [`Sources::types`].
pub const TYPES: magesnap_format::Role = hierarchy::PRODUCTION.role;

const EARLY_STAGES: &[Stage] = &[
    hierarchy::PRODUCTION,
    hierarchy::DEVELOPMENT,
    settings::HANDLING_STAGE,
    secrets::SENSITIVE_STAGE,
    secrets::HIDDEN_STAGE,
];

#[rustfmt::skip]
const STAGES: &[Stage] = &[
    unread::STAGE,
    settings::STAGE,
    dom::ALIASES,
    entry_points::STAGE,
    di::STAGE,
    schema::STAGE,
    saved::STAGE,
    declarations::STAGE,
    views::THEMES,
    views::LAYOUT,
    dictionaries::STAGE,
    scripts::CONFIG,
    scripts::USES,
    emails::STAGE,
    dispatches::STAGE,
    views::CHECKS,
];
