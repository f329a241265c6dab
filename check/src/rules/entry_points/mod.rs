//! Rules: entry points.

mod linked;

use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    linked::WRONG_INTERFACE,
    linked::OBSERVER_LOST,
    linked::EVENT_NEVER_DISPATCHED,
    linked::UNREACHABLE_ROUTE,
    linked::INVALID_SCHEDULE,
    linked::INVALID_GRAPHQL,
    linked::IGNORED_GRAPHQL_TYPE,
    linked::DUPLICATE_ACL,
    linked::UNDECLARED_ACL,
    linked::BROKEN_MENU,
];
