//! Rules: scripts, translations and emails.

mod linked;

use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    linked::MISSING_SCRIPT,
    linked::MISSING_KNOCKOUT_TEMPLATE,
    linked::MIXIN_NEVER_APPLIED,
    linked::INVALID_REQUIREJS_CONFIG,
    linked::COMPUTED_REQUIREJS_CONFIG,
    linked::MISSING_EMAIL_TEMPLATE,
];
