//! Rules: dependency injection.

mod linked;

use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    linked::PREFERENCE_CYCLE,
    linked::VIRTUAL_TYPE_CYCLE,
    linked::UNRELATED_PREFERENCE,
    linked::UNKNOWN_TYPE,
    linked::UNKNOWN_ARGUMENT,
    linked::DROPPED_DECLARATION,
    linked::PLUGIN_ON_FINAL_CLASS,
    linked::PLUGIN_NEVER_RUNS,
    linked::UNDECIDED_PLUGIN,
    linked::UNKNOWN_PLUGIN,
];
