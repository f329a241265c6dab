//! Rules: tables and settings.

mod invalid_extension_attribute;
mod linked;
mod missing_setting_template;
mod not_whitelisted;
mod unencrypted_secret;
mod unknown_setting;
mod unread_default;

use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    linked::INVALID_SCHEMA,
    linked::MISSING_TABLE,
    linked::MISSING_COLUMN,
    not_whitelisted::RULE,
    linked::UNDECLARED_TABLE,
    linked::UNDECLARED_COLUMN,
    linked::BROKEN_INDEXER,
    invalid_extension_attribute::RULE,
    linked::BROKEN_SECTION,
    linked::UNKNOWN_DEPENDENCY,
    missing_setting_template::RULE,
    unencrypted_secret::RULE,
    unknown_setting::RULE,
    unread_default::RULE,
    linked::UNREADABLE_SETTINGS,
];
