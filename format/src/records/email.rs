//! Email templates.

use minicbor::{Decode, Encode};
use serde::Serialize;

/// `{{name arguments}}`, or a part of the comments that open a template.
#[derive(Debug, Clone, PartialEq, Encode, Decode, Serialize)]
pub struct Directive {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub arguments: String,
    #[n(2)]
    pub line: u32,
}

impl Directive {
    /// The name for `<!--@subject ... @-->`. The directives inside it follow.
    pub const SUBJECT: &str = "@subject";
}
