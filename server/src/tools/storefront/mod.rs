//! Tools over themes, layout, templates, scripts and translations.

use crate::tool::Tool;

#[rustfmt::skip]
pub fn tools() -> Vec<Tool> {
    vec![
    ]
}
