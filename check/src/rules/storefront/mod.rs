//! Rules: storefront.

mod block_class;
mod dead_url;
mod declared;
mod duplicate_alias;
mod ignored_attribute;
mod invalid_container;
mod linked;
mod missing_template;
mod missing_view_file;
mod orphaned_override;
mod ui_names;
mod uncacheable;
mod unescaped;
mod unknown_element;
mod unknown_handle;
mod view_model;

use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    linked::THEME_ANCESTRY,
    linked::LAYOUT_CYCLE,
    linked::IGNORED_LAYOUT_INSTRUCTION,
    orphaned_override::RULE,
    missing_template::RULE,
    missing_view_file::RULE,
    view_model::RULE,
    unknown_element::RULE,
    unknown_handle::RULE,
    ignored_attribute::RULE,
    uncacheable::RULE,
    dead_url::RULE,
    unescaped::RULE,
    ui_names::MISSING_COMPONENT,
    ui_names::UNKNOWN_PART,
    invalid_container::RULE,
    duplicate_alias::RULE,
];
