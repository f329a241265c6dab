//! `performance_profile`: what may make a flow slow, as far as its source tells.

use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::records::indexer::INDEXERS;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::hot_spots;
use crate::answer::{Answer, Groups, Paging, Text, counted, write_extent};
use crate::tool::{InArea, Tool};
use magesnap_analysis::graph::down::{self, Budget, MAX_DEPTH};
use magesnap_analysis::graph::entries::{self, Entry};
use magesnap_analysis::graph::tree::{Extent, Focus, NodeKind, Tree};
use magesnap_analysis::{Error, Result, Shop};

const BUDGET: Budget = Budget { depth: MAX_DEPTH, calls: 1500 };
const DEFAULT_THRESHOLD: u32 = 10;
const REINDEX: &str = "catalog_reindex";

/// Each with the area that it usually runs in, and the class and method that start it.
#[rustfmt::skip]
const SUBSYSTEMS: [(&str, Area, &str, &str); 7] = [
    ("checkout_totals", Area::Frontend, r"Magento\Quote\Model\Quote", "collectTotals"),
    ("order_place", Area::WebapiRest, r"Magento\Quote\Api\CartManagementInterface", "placeOrder"),
    ("product_save", Area::Adminhtml, r"Magento\Catalog\Api\ProductRepositoryInterface", "save"),
    ("cart_add", Area::Frontend, r"Magento\Checkout\Model\Cart", "addProduct"),
    ("cart_add", Area::Frontend, r"Magento\Checkout\Model\Cart", "save"),
    ("customer_login", Area::Frontend, r"Magento\Customer\Api\AccountManagementInterface", "authenticate"),
    ("customer_login", Area::Frontend, r"Magento\Customer\Model\Session", "setCustomerDataAsLoggedIn"),
];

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
    let tree = walk(shop, &subsystem, args.area.area)?;
    let spots = hot_spots::of(shop, &tree, args.threshold.unwrap_or(DEFAULT_THRESHOLD).max(1))?;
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

fn walk(shop: &Shop<'_>, subsystem: &str, area: Option<Area>) -> Result<Tree> {
    let mut entries = of_subsystem(shop, subsystem)?;
    if entries.is_empty() {
        entries = entries::find(shop, subsystem, area)
            .map_err(|error| with_subsystems(error, subsystem))?;
    }
    down::walk(shop, &entries, area.unwrap_or(entries[0].area), BUDGET, Focus::Calls)
}

/// The methods that start a subsystem, as far as the shop has their classes.
fn of_subsystem(shop: &Shop<'_>, subsystem: &str) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for (_, area, class, method) in SUBSYSTEMS.into_iter().filter(|(name, ..)| *name == subsystem) {
        let class = shop.types.class(class)?;
        entries.extend(class.map(|it| Entry::calling(&it.name, method, area, it.place())));
    }
    if subsystem == REINDEX {
        let indexers = shop.snapshot.scan(&INDEXERS, "catalog")?;
        for it in indexers.into_iter().sorted_by_key(|it| it.position) {
            let entry =
                |class: String| Entry::calling(&class, "executeFull", Area::Global, it.place);
            entries.extend(it.class.map(entry));
        }
    }
    Ok(entries)
}

/// Adds the names of the subsystems to the error for an unknown entry point.
fn with_subsystems(error: Error, given: &str) -> Error {
    let names = SUBSYSTEMS.iter().map(|(name, ..)| *name).chain([REINDEX]).dedup().collect_vec();
    match error {
        Error::Unknown { .. } if names.contains(&given) => Error::invalid(format!(
            "The shop lacks the classes that {given} starts from. Pass an entry point."
        )),
        Error::Unknown { name, near, .. } => {
            let near = names.into_iter().map(str::to_owned).chain(near).collect();
            Error::Unknown { kind: "subsystem or entry point", name, near }
        }
        other => other,
    }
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
