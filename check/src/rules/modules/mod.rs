//! Rules: modules.

mod composer_patches;
mod language_pack;
mod linked;
mod unknown_module;

use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    linked::DUPLICATE_COMPONENT,
    linked::MODULE_DECLARATION,
    linked::SEQUENCE_CYCLE,
    linked::SEQUENCE_NOT_APPLIED,
    linked::MODULE_NOT_IN_CONFIG,
    linked::MODULE_NOT_INSTALLED,
    linked::UNLOADED_REGISTRATION,
    linked::UNREADABLE_CONFIG,
    unknown_module::RULE,
    language_pack::RULE,
    composer_patches::MISSING,
    composer_patches::FAILING,
    composer_patches::UNAPPLIED,
];
