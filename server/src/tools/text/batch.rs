//! `batch`: several questions in one round trip.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, AnyAnswer, Page, Text, clip};
use crate::tool::{Arguments, Call, Format, Tool};
use magesnap_analysis::{Error, Result};

pub const NAME: &str = "batch";
const MAX_QUERIES: usize = 10;

pub fn tool() -> Tool {
    Tool::serving(
        NAME,
        "Up to 10 calls of any magento_ tools, listed or not, in one round trip.",
        run,
    )
    .core()
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// A list of `{"tool": "magento_read", "args": {...}}`. The answers share one size budget.
    queries: Vec<Query>,
}

#[derive(Deserialize, JsonSchema)]
struct Query {
    tool: String,
    #[serde(default)]
    args: Arguments,
}

#[derive(Serialize)]
struct Batch(Page<Part>);

#[derive(Serialize)]
struct Part {
    tool: String,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Answer(Box<dyn AnyAnswer>),
    Error(String),
}

fn run(shop: &Call<'_>, args: Args) -> Result<Batch> {
    if !(1..=MAX_QUERIES).contains(&args.queries.len()) {
        return Err(Error::invalid(format!("`queries` takes 1 to {MAX_QUERIES} calls.")));
    }
    let part = |query: Query| Part {
        tool: clip(&query.tool, 80).into_owned(),
        outcome: ask(shop, query)
            .map_or_else(|error| Outcome::Error(error.to_string()), Outcome::Answer),
    };
    Ok(Batch(Page::whole(args.queries.into_iter().map(part).collect())))
}

fn ask(shop: &Call<'_>, mut query: Query) -> Result<Box<dyn AnyAnswer>> {
    shop.check_time()?;
    let tool = shop.tool(&query.tool)?;
    if tool.name == NAME {
        return Err(Error::invalid("A batch cannot hold another."));
    }
    if query.args.contains_key("snapshot") {
        return Err(Error::invalid("A batch asks one snapshot: name it beside `queries`."));
    }
    // The batch's own `format` holds for all of its parts.
    Format::take(tool, &mut query.args)?;
    tool.run(shop, query.args)
}

impl Answer for Batch {
    fn render(&self, out: &mut Text) {
        out.shared(&self.0.results, |out, part| part.write(out));
    }
}

impl Part {
    fn write(&self, out: &mut Text) {
        out.heading(format_args!("## {}", self.tool));
        match &self.outcome {
            Outcome::Answer(answer) => answer.write_text(out),
            Outcome::Error(error) => out.lines(format!("Failed: {error}").lines()),
        }
    }
}
