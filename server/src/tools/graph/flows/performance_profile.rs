//! `performance_profile`: what may make a flow slow, as far as its source tells.

use magesnap_format::records::file::Area;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::hot_spots;
use crate::answer::{Answer, Groups, Paging, Text, counted, write_extent};
use crate::tool::{InArea, Tool};
use magesnap_analysis::graph::down::{self, Budget, MAX_DEPTH};
use magesnap_analysis::graph::subsystems;
use magesnap_analysis::graph::tree::{Extent, Focus, NodeKind};
use magesnap_analysis::{Result, Shop};

const BUDGET: Budget = Budget { depth: MAX_DEPTH, calls: 1500 };
const DEFAULT_THRESHOLD: u32 = 10;

pub fn tool() -> Tool {
    let description = "Static hot spots of a flow: loads and saves in loops, plugins, observers, complex methods. Nothing is timed.";
    Tool::new("performance_profile", description, run)
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// checkout_totals, order_place, product_save, cart_add, customer_login, catalog_reindex, or anything that trace_flow takes.
    subsystem: String,
    /// The cyclomatic complexity from which a method is listed: 10 by default.
    threshold: Option<u32>,
    #[serde(flatten)]
    area: InArea,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Profile {
    #[serde(flatten)]
    spots: Groups,
    subsystem: String,
    area: Area,
    plugin_methods: usize,
    observers: usize,
    #[serde(flatten)]
    extent: Extent,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Profile> {
    let subsystem = args.subsystem.trim().to_owned();
    let entries = subsystems::entries(shop, &subsystem, args.area.area)?;
    let tree = down::walk(
        shop,
        &entries,
        args.area.area.unwrap_or(entries[0].area),
        BUDGET,
        Focus::Calls,
    )?;
    let spots = hot_spots::find(shop, &tree, args.threshold.unwrap_or(DEFAULT_THRESHOLD).max(1))?;
    let count = |kind| tree.nodes.iter().filter(|node| node.kind == kind).count();
    Ok(Profile {
        spots: Groups::new(shop, spots, args.paging)?,
        subsystem,
        area: tree.area,
        plugin_methods: count(NodeKind::Plugin),
        observers: count(NodeKind::Observer),
        extent: tree.extent,
    })
}

impl Answer for Profile {
    fn render(&self, out: &mut Text) {
        let Self { subsystem, area, extent, .. } = self;
        let (plugins, observers) =
            (counted(self.plugin_methods, "plugin method"), counted(self.observers, "observer"));
        out.line(format_args!(
            "{subsystem} ({area}) meets {plugins} and {observers} in {}. This is read from the source: \
             nothing was timed, and a cache or a condition may spare any of it.",
            counted(extent.calls_followed, "call")
        ));
        write_extent(*extent, out);
        if self.spots.is_empty() {
            out.line(
                "It has no load or save in a loop, no plugin, no observer and no complex method.",
            );
        }
        self.spots.render(out);
    }
}
