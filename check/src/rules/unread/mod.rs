//! Rules: what was not read.

mod linked;

use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    linked::INCOMPLETE_SHOP,
    linked::UNREAD_FILE,
];
