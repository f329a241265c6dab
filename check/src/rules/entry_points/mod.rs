//! Rules: entry points.

mod api_doc_block;
mod event_key;
mod graphql;
mod invalid_queue;
mod invalid_schedule;
mod linked;
mod no_action;
mod observer_area;
mod undeclared_cron_group;
mod wrong_interface;

use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    wrong_interface::WRONG_INTERFACE,
    no_action::NO_ACTION,
    api_doc_block::API_DOC_BLOCK,
    event_key::UNKNOWN_EVENT_KEY,
    observer_area::OBSERVER_IN_WRONG_AREA,
    linked::OBSERVER_LOST,
    linked::EVENT_NEVER_DISPATCHED,
    linked::UNREACHABLE_ROUTE,
    invalid_schedule::RULE,
    undeclared_cron_group::RULE,
    invalid_queue::RULE,
    linked::INVALID_GRAPHQL,
    linked::IGNORED_GRAPHQL_TYPE,
    graphql::UNKNOWN_GRAPHQL_TYPE,
    graphql::WRONG_GRAPHQL_TYPE,
    graphql::MISREAD_GRAPHQL_UNION,
    graphql::MISSING_GRAPHQL_RESOLVER,
    linked::DUPLICATE_ACL,
    linked::UNDECLARED_ACL,
    linked::BROKEN_MENU,
];
