//! Tools over themes, layout, templates, scripts and translations.

mod find_block;
pub mod find_js;
pub mod find_layout;
mod find_template;
mod find_translation;
mod find_ui_component;
mod outline;
pub mod theme;

use crate::tool::Tool;

#[rustfmt::skip]
pub fn tools() -> Vec<Tool> {
    vec![
        find_template::tool(),
        find_layout::tool(),
        find_block::tool(),
        find_js::tool(),
        find_translation::tool(),
        find_ui_component::tool(),
    ]
}
