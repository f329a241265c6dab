//! Tools over themes, layout, templates, scripts and translations.

pub mod find_block;
pub mod find_js;
pub mod find_layout;
pub mod find_template;
pub mod find_translation;
pub mod find_ui_component;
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
