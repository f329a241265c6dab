//! Tools over themes, layout, templates, scripts and translations.

pub mod theme;

use crate::tool::Tool;

#[rustfmt::skip]
pub fn tools() -> Vec<Tool> {
    vec![
    ]
}
