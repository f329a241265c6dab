//! The argument `format`, which every tool takes.

use itertools::Itertools;
use magesnap_analysis::{Error, Result};

use super::{Arguments, Tool};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Mermaid,
}

impl Format {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Json => "json",
            Self::Mermaid => "mermaid",
        }
    }

    pub(crate) fn offered_by(tool: &Tool) -> &'static [Self] {
        if tool.has_diagram {
            &[Self::Text, Self::Json, Self::Mermaid]
        } else {
            &[Self::Text, Self::Json]
        }
    }

    /// Removes the argument `format`, which is the server's and not the tool's.
    pub(crate) fn take(tool: &Tool, arguments: &mut Arguments) -> Result<Self> {
        let Some(asked) = arguments.shift_remove("format").filter(|asked| !asked.is_null()) else {
            return Ok(tool.default_format);
        };
        let offered = Self::offered_by(tool);
        offered.iter().copied().find(|format| asked == format.as_str()).ok_or_else(|| {
            let offered = offered.iter().map(|format| format.as_str()).join(", ");
            Error::invalid(format!("`format` must be one of {offered}."))
        })
    }
}
