//! Rules: PHP.

mod linked;

use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    linked::INHERITANCE_CYCLE,
    linked::INHERITANCE_TOO_DEEP,
    linked::MISSING_ANCESTOR,
];
