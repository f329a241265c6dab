//! Tools that follow calls, events and data through the code.

use crate::tool::Tool;

#[rustfmt::skip]
pub fn tools() -> Vec<Tool> {
    vec![
    ]
}
