//! Tools over Magento's merged configuration.

use crate::tool::Tool;

#[rustfmt::skip]
pub fn tools() -> Vec<Tool> {
    vec![
    ]
}
