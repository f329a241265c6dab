//! Questions that one tool puts to others, so that their answers can be parts of its own.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::answer::{AnyAnswer, Text};
use crate::tool::{Arguments, Call};
use magesnap_analysis::{Error, Result};

/// A longer argument is a pasted text, which is not worth repeating.
const LONGEST_VALUE: usize = 200;

#[derive(Debug, Clone, PartialEq)]
pub struct Question {
    tool: &'static str,
    args: Arguments,
}

impl Question {
    pub fn new(tool: &'static str, args: &[(&str, &str)]) -> Self {
        let args = args.iter().map(|&(name, value)| (name.to_owned(), value.into()));
        Self { tool, args: args.collect() }
    }

    /// A name that the tool does not know gives nothing. A damaged snapshot is still an error.
    pub fn ask(&self, shop: &Call<'_>) -> Result<Option<Part>> {
        shop.check_time()?;
        match shop.tool(self.tool).and_then(|tool| tool.run(shop, self.args.clone())) {
            Ok(answer) => Ok(Some(Part { question: self.to_string(), answer })),
            Err(error @ (Error::Snapshot(_) | Error::TimedOut)) => Err(error),
            Err(_) => Ok(None),
        }
    }
}

/// As a reader would repeat it: `find_plugin targetClass=Cart`.
impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.tool)?;
        self.args.iter().try_for_each(|(name, value)| match value {
            Value::String(text) if text.len() > LONGEST_VALUE => write!(f, " {name}=…"),
            Value::String(text) if !text.contains(' ') => write!(f, " {name}={text}"),
            value => write!(f, " {name}={value}"),
        })
    }
}

/// A question with its answer.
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
