//! Rules: what was not read.

mod config_file;
mod controller;
mod handle;
mod linked;
mod missing_package;
mod patch;
mod style;
mod translation;
mod ui_component;
mod view_file;

pub(super) use self::config_file::has_reader;
pub(super) use self::controller::has_stray_routes;
use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    linked::INCOMPLETE_SHOP,
    missing_package::MISSING_PACKAGE,
    linked::UNREAD_FILE,
    config_file::RULE,
    view_file::RULE,
    style::RULE,
    translation::RULE,
    handle::RULE,
    ui_component::RULE,
    controller::RULE,
    patch::RULE,
];
