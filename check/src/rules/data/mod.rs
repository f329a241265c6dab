//! Rules: tables and settings.

mod linked;

use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    linked::INVALID_SCHEMA,
    linked::MISSING_TABLE,
    linked::MISSING_COLUMN,
    linked::UNDECLARED_TABLE,
    linked::UNDECLARED_COLUMN,
    linked::BROKEN_INDEXER,
    linked::BROKEN_SECTION,
    linked::UNREADABLE_SETTINGS,
];
