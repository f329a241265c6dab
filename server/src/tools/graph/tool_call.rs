//! Calls that one tool makes of others, so that their answers can be parts of its own.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use crate::answer::{Answer, AnyAnswer, Page, Text};
use crate::tool::Call;
use magesnap_analysis::{Error, Result};

/// A longer argument is a pasted text, which is not worth repeating.
const LONGEST_VALUE: usize = 200;

/// `call!(find_plugin { target_class: name })`: the tool of that module, with these of its
/// arguments and the defaults of the others.
macro_rules! call {
    ($tool:ident { $($field:ident: $value:expr),+ }) => {{
        let args = $tool::Args { $($field: $value.to_owned().into(),)+ ..Default::default() };
        ToolCall::new($tool::tool().name, args, |shop, args| $tool::run(shop, args)).into()
    }};
}

pub(super) use call;

type Run = dyn FnOnce(&Call<'_>) -> Result<Box<dyn AnyAnswer>>;

pub struct ToolCall {
    /// As a reader would repeat it: `find_plugin targetClass=Cart`.
    pub question: String,
    run: Box<Run>,
}

impl ToolCall {
    pub fn new<A: Default + Serialize + 'static, R: Answer>(
        tool: &str,
        args: A,
        run: fn(&Call<'_>, A) -> Result<R>,
    ) -> Self {
        let (given, defaults) = (json!(args), json!(A::default()));
        let given = given.as_object().into_iter().flatten();
        let given = given.filter(|(name, value)| defaults[name] != **value);
        let words = given.map(|(name, value)| match value {
            Value::String(text) if text.len() > LONGEST_VALUE => format!(" {name}=…"),
            Value::String(text) if !text.contains(' ') => format!(" {name}={text}"),
            value => format!(" {name}={value}"),
        });
        Self {
            question: format!("{tool}{}", words.format("")),
            run: Box::new(move |shop| Ok(Box::new(run(shop, args)?))),
        }
    }

    /// A name that the tool does not know gives nothing. A refusal says why, as its answer.
    pub fn ask(self, shop: &Call<'_>) -> Result<Option<Part>> {
        shop.check_time()?;
        let answer = match (self.run)(shop) {
            Err(Error::Unknown { .. }) => return Ok(None),
            Err(error @ (Error::Invalid(_) | Error::Ambiguous { .. })) => {
                Box::new(Refusal { page: Page::whole(Vec::new()), refusal: error.to_string() })
            }
            answer => answer?,
        };
        Ok(Some(Part { question: self.question, answer }))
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
