//! `find_config`: declarations of the merged configuration, of one type or of all.

pub mod acl;
mod commands;
mod di;
mod emails;
mod events;
mod extension_attributes;
mod indexers;
mod listed;
mod menu;
mod other;
mod queues;
mod routes;
mod totals;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::entry_points::find_api;
use super::{module_structure, trace_config};
use crate::answer::Paging;
use crate::listing::{Found, Listing, Query};
use crate::tool::{InArea, Tool};
use crate::tools::storefront::find_layout;
use magesnap_analysis::{Result, Shop};

/// Gives the declarations of one type that fit a query. `menu.rs` is a small example.
type Lookup = fn(&Shop<'_>, &Query) -> Result<Found>;

/// Each `configType`. Of results that fit equally well, those of an earlier type come first.
#[rustfmt::skip]
const CONFIG_TYPES: &[(&str, Lookup)] = &[
    ("module", module_structure::find),
    ("di", di::find),
    ("routes", routes::find),
    ("events", events::find),
    ("webapi", |shop, query| find_api::find(shop, query, None)),
    ("acl", acl::find),
    ("menu", menu::find),
    ("queue_consumer", queues::find_consumers),
    ("queue_topic", queues::find_topics),
    ("indexer", indexers::find),
    ("command", commands::find),
    ("extension_attribute", extension_attributes::find),
    ("total", totals::find),
    ("widget", listed::find_widgets),
    ("email", emails::find),
    ("product_type", listed::find_product_types),
    ("cache", listed::find_cache_types),
    ("section", listed::find_sections),
    ("system", trace_config::find),
    ("layout", find_layout::search::find),
];

/// Searches the XML as written, which is slower, so it runs only when asked or as a last resort.
const OTHER: (&str, Lookup) = ("other", other::find);

pub fn tool() -> Tool {
    let description = "Declarations in the merged XML configuration by name or words, each joined to its parts. For settings: trace_config.";
    Tool::new("find_config", description, run).core()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// A name, or words of a name, title or class. `*` lists all of a type.
    query: String,
    /// Without it, all types are searched.
    #[serde(default)]
    #[schemars(schema_with = "config_types")]
    config_type: Option<String>,
    /// The theme in which layout handles and the file of an email are looked up.
    theme: Option<String>,
    #[serde(flatten)]
    area: InArea,
    #[serde(flatten)]
    paging: Paging,
}

fn config_types(_: &mut SchemaGenerator) -> Schema {
    let names: Vec<&str> = CONFIG_TYPES.iter().chain([&OTHER]).map(|(name, _)| *name).collect();
    json_schema!({ "type": "string", "enum": names })
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Listing> {
    let mut query = Query::new(&args.query, args.area.area);
    query.theme = args.theme;
    let is_asked = |name: &str| args.config_type.as_deref().is_none_or(|asked| asked == name);
    let mut found = Found::default();
    for (name, lookup) in CONFIG_TYPES.iter().filter(|(name, _)| is_asked(name)) {
        found.absorb(lookup(shop, &query)?, name);
    }
    let (name, lookup) = OTHER;
    if found.is_empty() && is_asked(name) {
        found.absorb(lookup(shop, &query)?, name);
    }
    found.into_listing("declaration", &query, args.paging)
}
