//! `trace_call_chain`: what a method runs, through preferences, plugins, events and queues.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Diagram, Paging, Text};
use crate::graph::entries::Entry;
use crate::graph::tree::{Focus, Tree};
use crate::graph::walk::Walk;
use crate::tool::{InArea, Tool};
use magesnap_analysis::{Result, Shop, classes};

const DEFAULT_DEPTH: u32 = 3;
const MAX_CALLS: usize = 400;

pub fn tool() -> Tool {
    let description = "What a method runs: a call tree through preferences, plugins, events and queues. For the way up: find_callers.";
    Tool::new("trace_call_chain", description, run).core().with_diagram()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// A class, an interface or a virtual type.
    class_name: String,
    /// The method to start from.
    method_name: String,
    /// How many calls deep to go: 3 by default, and at most 24.
    max_depth: Option<u32>,
    #[serde(flatten)]
    area: InArea,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Chain {
    #[serde(flatten)]
    tree: Tree,
    start: String,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Chain> {
    let entry = Entry::method(shop, &args.class_name, classes::split_method(&args.method_name).1)?;
    let area = args.area.area.unwrap_or(entry.area);
    let mut walk = Walk::new(shop, area, args.max_depth.unwrap_or(DEFAULT_DEPTH));
    entry.start(shop, &mut walk)?;
    Ok(Chain { tree: walk.finish(MAX_CALLS, Focus::Calls, args.paging)?, start: entry.name })
}

impl Answer for Chain {
    fn render(&self, out: &mut Text) {
        let (start, scope) = (&self.start, self.tree.scope());
        out.line(format_args!(
            "What {start} runs {scope}, without plain accessors, store lookups and profiling:"
        ));
        self.tree.write(out);
    }

    fn diagram(&self) -> Option<Diagram> {
        Some(self.tree.diagram(None))
    }
}
