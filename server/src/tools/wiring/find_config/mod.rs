//! `find_config`: declarations of the merged configuration, of one type or of all.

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

use magesnap_analysis::query::Query;
use magesnap_analysis::{Error, Result, Shop};
use magesnap_format::records::entry_point::Subject;
use magesnap_lookup::etc;
use magesnap_lookup::etc::ConfigType;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::entry_points::find_api;
use super::{acl, module_structure, trace_config};
use crate::answer::Paging;
use crate::listing::{Found, Listing};
use crate::tool::{InArea, Tool};
use crate::tools::storefront::find_layout;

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
    ("widget", |shop, query| listed::find(shop, query, Subject::Widget)),
    ("email", emails::find),
    ("product_type", |shop, query| listed::find(shop, query, Subject::ProductType)),
    ("cache", |shop, query| listed::find(shop, query, Subject::Cache)),
    ("section", listed::find_sections),
    ("system", trace_config::find),
    ("layout", find_layout::search::find),
    ("extension", listed::find_of_extensions),
];

/// Searches the XML as written, which is slower, so it runs only when asked or as a last resort.
const OTHER: (&str, Lookup) = ("other", other::find);

pub fn tool() -> Tool {
    let description = "Declarations in the merged XML configuration by name or words, each joined to its parts. For settings: trace_config.";
    Tool::new("find_config", description, run).core()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A name, or words of a name, title or class. `*` lists all of a type.
    pub query: String,
    /// Without it, all types are searched. `extension` is the kinds of file that extensions bring.
    #[serde(default)]
    #[schemars(schema_with = "config_types")]
    pub config_type: Option<String>,
    /// The theme in which layout handles and the file of an email are looked up.
    pub theme: Option<String>,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

fn config_types(_: &mut SchemaGenerator) -> Schema {
    let names = CONFIG_TYPES.iter().map(|(name, _)| *name);
    let names = Vec::from_iter(names.chain(etc::listed().map(ConfigType::name)).chain([OTHER.0]));
    json_schema!({ "type": "string", "enum": names })
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Listing> {
    let mut query = Query::new(&args.query, args.area.area);
    query.theme = args.theme;
    let is_asked = |name: &str| args.config_type.as_deref().is_none_or(|asked| asked == name);
    let mut found = Found::default();
    for (name, lookup) in CONFIG_TYPES.iter().filter(|(name, _)| is_asked(name)) {
        found.absorb(lookup(shop, &query)?, name);
    }
    for kind in etc::listed().filter(|kind| is_asked(kind.name())) {
        match listed::find_elements(shop, &query, kind)? {
            Some(elements) => found.absorb(elements, kind.name()),
            None if args.config_type.is_none() => {}
            None => {
                return Err(Error::invalid(format!(
                    "This snapshot has no merged {}. Index again, or pass configType=other.",
                    kind.file
                )));
            }
        }
    }
    let (name, lookup) = OTHER;
    if found.is_empty() && is_asked(name) {
        found.absorb(lookup(shop, &query)?, name);
    }
    found.into_listing("declaration", &query, args.paging)
}
