//! A tool as one value: its name, its typed arguments and its handler.
//!
//! The MCP list, `magesnap query`, `magento_batch` and the tool reference all come from these.

mod arguments;
mod call;
mod format;
mod schema;

use std::sync::OnceLock;

use magesnap_format::records::file::Area;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, AnyAnswer, clip};
use magesnap_analysis::{Error, Result, Shop, near};

pub use self::call::Call;
pub use self::format::Format;
pub use self::schema::{DEFAULT_MAX_LENGTH, Parameter};

pub const PREFIX: &str = "magento_";

pub type Arguments = serde_json::Map<String, serde_json::Value>;

type Outcome = Result<Box<dyn AnyAnswer>>;
type Read = dyn Fn(&Call<'_>, Arguments) -> Outcome + Send + Sync;
type Write = dyn Fn(Arguments) -> Outcome + Send + Sync;

enum Handler {
    Reads(Box<Read>),
    /// Needs no snapshot, since it may be what makes one.
    Writes(Box<Write>),
}

pub struct Tool {
    /// Without the [`PREFIX`].
    pub name: &'static str,
    /// One or two short sentences, naming related tools. All of them together must fit in 30 KB
    /// with the schemas, so details belong on the arguments, whose doc comments only the reference
    /// and the error messages show.
    pub description: &'static str,
    pub is_core: bool,
    pub has_diagram: bool,
    /// It changes the shop's own files, and takes as long as that needs.
    pub is_destructive: bool,
    prefix: &'static str,
    default_format: Format,
    schema: fn() -> Vec<Parameter>,
    parameters: OnceLock<Vec<Parameter>>,
    handler: Handler,
}

impl Tool {
    pub fn new<A, R>(
        name: &'static str,
        description: &'static str,
        run: fn(&Shop<'_>, A) -> Result<R>,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema + 'static,
        R: Answer,
    {
        let read: Box<Read> =
            Box::new(move |shop, given| Ok(Box::new(run(shop, arguments::typed(given)?)?)));
        Self::handled_by::<A>(name, description, Handler::Reads(read))
    }

    /// A tool that needs the server around the shop, too.
    pub fn serving<A: DeserializeOwned + JsonSchema + 'static, R: Answer>(
        name: &'static str,
        description: &'static str,
        run: fn(&Call<'_>, A) -> Result<R>,
    ) -> Self {
        let read: Box<Read> =
            Box::new(move |call, given| Ok(Box::new(run(call, arguments::typed(given)?)?)));
        Self::handled_by::<A>(name, description, Handler::Reads(read))
    }

    /// A tool that changes files. This crate has none: `magesnap mcp` adds them.
    pub fn writing<A: DeserializeOwned + JsonSchema, R: Answer>(
        name: &'static str,
        description: &'static str,
        run: impl Fn(A) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        let write: Box<Write> = Box::new(move |given| Ok(Box::new(run(arguments::typed(given)?)?)));
        Self::handled_by::<A>(name, description, Handler::Writes(write)).core()
    }

    /// A tool that changes the shop's own files.
    pub fn editing<A: DeserializeOwned + JsonSchema, R: Answer>(
        name: &'static str,
        description: &'static str,
        run: impl Fn(A) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        Self { is_destructive: true, ..Self::writing(name, description, run) }
    }

    fn handled_by<A: JsonSchema>(
        name: &'static str,
        description: &'static str,
        handler: Handler,
    ) -> Self {
        Self {
            name,
            description,
            is_core: false,
            has_diagram: false,
            is_destructive: false,
            prefix: PREFIX,
            default_format: Format::Text,
            schema: schema::parameters::<A>,
            parameters: OnceLock::new(),
            handler,
        }
    }

    /// The prefix may be left out.
    pub(crate) fn find<'a>(tools: &'a [Self], name: &str) -> Result<&'a Self> {
        let short = name.strip_prefix(PREFIX).unwrap_or(name);
        tools.iter().find(|tool| tool.name == short).ok_or_else(|| {
            let near = near::matches(short, tools.iter().map(|tool| tool.name));
            let near: String = near.iter().map(|name| format!(" Try {PREFIX}{name}.")).collect();
            Error::invalid(format!("There is no tool `{}`.{near}", clip(name, 80)))
        })
    }

    /// Lists the tool under `--tools core` too.
    pub fn core(self) -> Self {
        Self { is_core: true, ..self }
    }

    /// Offers `format: "mermaid"`, from [`Answer::diagram`].
    pub fn with_diagram(self) -> Self {
        Self { has_diagram: true, ..self }
    }

    /// For a tool that clients know by the name which another server gave it.
    pub fn without_prefix(self) -> Self {
        Self { prefix: "", ..self }
    }

    /// For a tool whose callers are programs, which may not ask for a format.
    pub fn json_by_default(self) -> Self {
        Self { default_format: Format::Json, ..self }
    }

    pub fn full_name(&self) -> String {
        format!("{}{}", self.prefix, self.name)
    }

    pub fn parameters(&self) -> &[Parameter] {
        self.parameters.get_or_init(self.schema)
    }

    pub fn is_read_only(&self) -> bool {
        matches!(self.handler, Handler::Reads(_))
    }

    /// Runs a read-only tool. A client that allows those has not allowed the others.
    pub fn run(&self, shop: &Call<'_>, given: Arguments) -> Outcome {
        match &self.handler {
            Handler::Reads(read) => read(shop, arguments::checked(self, given)?),
            Handler::Writes(_) => {
                Err(Error::invalid(format!("{} writes, so call it alone.", self.full_name())))
            }
        }
    }

    /// Runs a tool that writes, and gives nothing for any other.
    pub(crate) fn write(&self, given: &Arguments) -> Option<Outcome> {
        let Handler::Writes(write) = &self.handler else { return None };
        Some(arguments::checked(self, given.clone()).and_then(write))
    }
}

/// The argument of the wiring tools, to be flattened into their own.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct InArea {
    /// global, frontend, adminhtml, crontab, webapi_rest, webapi_soap or graphql.
    #[schemars(with = "Option<String>")]
    pub area: Option<Area>,
}

/// The arguments of a tool that takes none.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct NoArguments {}
