//! A tool as one value: its name, its typed arguments and its handler.
//!
//! The MCP list, `magesnap query`, `magento_batch` and the tool reference all come from these.

mod arguments;
mod schema;

use std::sync::OnceLock;

use magesnap_format::records::file::Area;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::answer::{Answer, AnyAnswer};
use crate::{Result, Shop};

pub use schema::Parameter;

pub const PREFIX: &str = "magento_";

pub type Arguments = serde_json::Map<String, serde_json::Value>;

type Handler = dyn Fn(&Shop<'_>, Arguments) -> Result<Box<dyn AnyAnswer>> + Send + Sync;

pub struct Tool {
    /// Without the [`PREFIX`].
    pub name: &'static str,
    /// One or two short sentences, naming related tools. All of them together must fit in 30 KB
    /// with the schemas, so details belong on the arguments, whose doc comments only the reference
    /// and the error messages show.
    pub description: &'static str,
    pub is_core: bool,
    pub has_diagram: bool,
    schema: fn() -> Vec<Parameter>,
    parameters: OnceLock<Vec<Parameter>>,
    handler: Box<Handler>,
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
        Self {
            name,
            description,
            is_core: false,
            has_diagram: false,
            schema: schema::parameters::<A>,
            parameters: OnceLock::new(),
            handler: Box::new(move |shop, given| {
                Ok(Box::new(run(shop, arguments::typed(given)?)?))
            }),
        }
    }

    /// Lists the tool under `--tools core` too.
    pub fn core(self) -> Self {
        Self { is_core: true, ..self }
    }

    /// Offers `format: "mermaid"`, from [`Answer::diagram`].
    pub fn with_diagram(self) -> Self {
        Self { has_diagram: true, ..self }
    }

    pub fn parameters(&self) -> &[Parameter] {
        self.parameters.get_or_init(self.schema)
    }

    pub fn run(&self, shop: &Shop<'_>, given: Arguments) -> Result<Box<dyn AnyAnswer>> {
        (self.handler)(shop, arguments::checked(self, given)?)
    }
}

/// The argument of the wiring tools, to be flattened into their own.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
pub struct InArea {
    /// global, frontend, adminhtml, crontab, webapi_rest, webapi_soap or graphql.
    #[schemars(with = "Option<String>")]
    pub area: Option<Area>,
}

/// The arguments of a tool that takes none.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct NoArguments {}
