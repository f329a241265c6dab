//! Calls that one tool makes of others, so that their answers can be parts of its own.

use std::fmt;

use serde::{Serialize, Serializer};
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

/// It displays as a reader would repeat it: `find_plugin targetClass=Cart`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Question {
    tool: String,
    arguments: Vec<(String, String)>,
}

impl Question {
    /// Of a part that no other tool gives.
    pub fn titled(title: impl Into<String>) -> Self {
        Self { tool: title.into(), arguments: Vec::new() }
    }

    /// Whether it asks for nothing but the `known` names.
    pub fn is_about(&self, known: &[&str]) -> bool {
        self.beyond(known).arguments.is_empty()
    }

    /// Without the arguments that only repeat one of `known`, or a part of it.
    pub fn beyond(&self, known: &[&str]) -> Self {
        let is_new = |(_, value): &&(_, String)| {
            !known.iter().any(|name| *name == value || name.split("::").any(|part| part == value))
        };
        Self {
            tool: self.tool.clone(),
            arguments: self.arguments.iter().filter(is_new).cloned().collect(),
        }
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.tool)?;
        self.arguments.iter().try_for_each(|(name, value)| match value {
            _ if value.len() > LONGEST_VALUE => write!(f, " {name}=…"),
            _ if value.contains(' ') => write!(f, " {name}={}", json!(value)),
            _ => write!(f, " {name}={value}"),
        })
    }
}

impl Serialize for Question {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub struct ToolCall {
    pub question: Question,
    run: Box<Run>,
}

impl ToolCall {
    pub fn new<A: Default + Serialize + 'static, R: Answer>(
        tool: &'static str,
        args: A,
        run: fn(&Call<'_>, A) -> Result<R>,
    ) -> Self {
        let (given, defaults) = (json!(args), json!(A::default()));
        let given = given.as_object().into_iter().flatten();
        let given = given.filter(|(name, value)| defaults[name] != **value);
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let arguments = given.map(|(name, value)| (name.clone(), text(value))).collect();
        Self {
            question: Question { tool: tool.to_owned(), arguments },
            run: Box::new(move |shop| Ok(Box::new(run(shop, args)?))),
        }
    }

    /// A name that the tool does not know gives nothing. A refusal says why, as its answer.
    pub fn ask(self, shop: &Call<'_>) -> Result<Option<Part>> {
        shop.check_time()?;
        match (self.run)(shop) {
            Err(Error::Unknown { .. }) => Ok(None),
            answer => Part::or_refusal(self.question, answer).map(Some),
        }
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
    pub question: Question,
    pub answer: Box<dyn AnyAnswer>,
}

impl Part {
    pub fn new(question: Question, answer: Result<impl Answer>) -> Result<Self> {
        Self::or_refusal(question, answer.map(|it| Box::new(it) as Box<dyn AnyAnswer>))
    }

    fn or_refusal(question: Question, answer: Result<Box<dyn AnyAnswer>>) -> Result<Self> {
        match answer {
            Err(error @ (Error::Invalid(_) | Error::Ambiguous { .. } | Error::Unknown { .. })) => {
                Ok(Self::note(question, error.to_string()))
            }
            answer => Ok(Self { question, answer: answer? }),
        }
    }

    /// A sentence that says why the answer is not given.
    pub fn note(question: Question, refusal: String) -> Self {
        Self { question, answer: Box::new(Refusal { page: Page::whole(Vec::new()), refusal }) }
    }

    pub fn write_untitled(&self, out: &mut Text) {
        self.answer.write_text(out);
    }

    /// The heading leaves out the names that are `known`.
    pub fn write(&self, known: &[&str], out: &mut Text) {
        out.heading(format_args!("## {}", self.question.beyond(known)));
        self.answer.write_text(out);
    }
}
