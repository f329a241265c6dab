//! Rules: storefront.

mod linked;

use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    linked::THEME_ANCESTRY,
    linked::ORPHANED_OVERRIDE,
    linked::LAYOUT_CYCLE,
    linked::IGNORED_LAYOUT_INSTRUCTION,
    linked::MISSING_TEMPLATE,
    linked::UNKNOWN_LAYOUT_ELEMENT,
];
