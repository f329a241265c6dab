//! Rules: what was not read.

mod linked;
mod missing_package;

use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    linked::INCOMPLETE_SHOP,
    missing_package::MISSING_PACKAGE,
    linked::UNREAD_FILE,
];
