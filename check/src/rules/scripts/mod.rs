//! Rules: scripts, translations and emails.

mod email_id;
mod hyva;
mod linked;
mod placeholder;
mod syntax;

use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    linked::MISSING_SCRIPT,
    linked::MISSING_KNOCKOUT_TEMPLATE,
    linked::MIXIN_NEVER_APPLIED,
    linked::INVALID_REQUIREJS_CONFIG,
    linked::COMPUTED_REQUIREJS_CONFIG,
    linked::MISSING_EMAIL_TEMPLATE,
    syntax::SCRIPT,
    syntax::INIT,
    hyva::RULE,
    email_id::RULE,
    placeholder::RULE,
];
