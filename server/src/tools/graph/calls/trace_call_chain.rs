//! `trace_call_chain`: what a method runs, through preferences, plugins, events and queues.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Diagram, Outline, Paging, Text};
use crate::tool::{InArea, Tool};
use magesnap_analysis::graph::down::{self, Budget};
use magesnap_analysis::graph::entries::Entry;
use magesnap_analysis::graph::tree::Focus;
use magesnap_analysis::{Result, Shop, classes};

const DEFAULT_DEPTH: u32 = 3;
const MAX_CALLS: usize = 400;

pub fn tool() -> Tool {
    let description = "What a method runs: a call tree through preferences, plugins, events and queues. For the way up: find_callers.";
    Tool::new("trace_call_chain", description, run).core().with_diagram()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A class, an interface or a virtual type.
    pub class_name: String,
    /// The method to start from.
    pub method_name: String,
    /// How many calls deep to go: 3 by default, and at most 24.
    pub max_depth: Option<u32>,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Chain {
    #[serde(flatten)]
    outline: Outline,
    start: String,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Chain> {
    let entry = Entry::method(shop, &args.class_name, classes::split_method(&args.method_name).1)?;
    let area = args.area.area.unwrap_or(entry.area);
    let budget = Budget { depth: args.max_depth.unwrap_or(DEFAULT_DEPTH), calls: MAX_CALLS };
    let tree = down::walk(shop, std::slice::from_ref(&entry), area, budget, Focus::Calls)?;
    Ok(Chain { outline: Outline::new(tree, args.paging), start: entry.name })
}

impl Answer for Chain {
    fn render(&self, out: &mut Text) {
        let (start, scope) = (&self.start, self.outline.scope());
        out.line(format_args!("What {start} runs {scope}, without plain accessors:"));
        self.outline.write(out);
    }

    fn diagram(&self) -> Option<Diagram> {
        Some(self.outline.diagram(None))
    }
}
