//! Calls that one tool makes of others, so that their answers can be parts of its own.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::answer::{Answer, AnyAnswer, Page, Text};
use crate::tool::{Arguments, Call};
use magesnap_analysis::{Error, Result};

/// A longer argument is a pasted text, which is not worth repeating.
const LONGEST_VALUE: usize = 200;

#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    tool: &'static str,
    args: Arguments,
}

impl ToolCall {
    pub fn new(tool: &'static str, args: &[(&str, &str)]) -> Self {
        let args = args.iter().map(|&(name, value)| (name.to_owned(), value.into()));
        Self { tool, args: args.collect() }
    }

    /// A name that the tool does not know gives nothing. A refusal says why, as its answer.
    pub fn ask(&self, shop: &Call<'_>) -> Result<Option<Part>> {
        shop.check_time()?;
        let answer = match shop.tool(self.tool)?.run(shop, self.args.clone()) {
            Err(Error::Unknown { .. }) => return Ok(None),
            Err(error @ (Error::Invalid(_) | Error::Ambiguous { .. })) => {
                Box::new(Refusal { page: Page::whole(Vec::new()), refusal: error.to_string() })
            }
            answer => answer?,
        };
        Ok(Some(Part { question: self.to_string(), answer }))
    }
}

/// As a reader would repeat it: `find_plugin targetClass=Cart`.
impl fmt::Display for ToolCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.tool)?;
        self.args.iter().try_for_each(|(name, value)| match value {
            Value::String(text) if text.len() > LONGEST_VALUE => write!(f, " {name}=…"),
            Value::String(text) if !text.contains(' ') => write!(f, " {name}={text}"),
            value => write!(f, " {name}={value}"),
        })
    }
}

#[derive(Serialize)]
struct Refusal {
    #[serde(flatten)]
    page: Page<()>,
    refusal: String,
}

impl Answer for Refusal {
    fn render(&self, out: &mut Text) {
        out.lines(self.refusal.lines());
    }
}

/// A call with its answer.
#[derive(Serialize)]
pub struct Part {
    pub question: String,
    pub answer: Box<dyn AnyAnswer>,
}

impl Part {
    pub fn write(&self, out: &mut Text) {
        out.heading(format_args!("## {}", self.question));
        self.answer.write_text(out);
    }
}
