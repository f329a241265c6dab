//! `find_callers`: the call sites of a method in PHP, templates and XML.

mod text;

use std::cmp::Reverse;

use itertools::Itertools;
use magesnap_format::records::entry_point::EntryPoint;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Page, Paging, json};
use crate::tool::Tool;
use magesnap_analysis::graph::Certainty;
use magesnap_analysis::graph::callers::CallSite;
use magesnap_analysis::graph::methods;
use magesnap_analysis::impact::call_sites;
use magesnap_analysis::references::class_behind;
use magesnap_analysis::{Result, Shop, classes};

const DEFAULT_LIMIT: usize = 60;
const LISTED_RECEIVERS: usize = 6;

pub fn tool() -> Tool {
    let description = "Call sites of a method in PHP, templates, XML and mocks, resolved by type; matches by name alone come apart.";
    Tool::new("find_callers", description, run).core().with_diagram()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A method or function, or `Class::method`.
    pub method_name: String,
    /// Only the calls that can reach this class, also through its interfaces and parents.
    pub class_name: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Callers {
    #[serde(flatten)]
    page: Page<Caller>,
    class: Option<String>,
    method: String,
    definition: Option<Place>,
    visibility: Option<&'static str>,
    /// How many there are of each kind of match.
    matches: Vec<(Certainty, usize)>,
    /// Without a class: the types that it is called on most.
    receivers: Vec<(String, usize)>,
    /// Where the method is itself a plugin's: what it wraps.
    wraps: Vec<String>,
    #[serde(skip)]
    is_paged: bool,
}

#[derive(Serialize)]
struct Caller {
    #[serde(flatten)]
    site: CallSite,
    /// The ways into the calling method.
    #[serde(with = "json")]
    entry_points: Vec<EntryPoint>,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Callers> {
    let (owner, name) = classes::split_method(&args.method_name);
    let class = match args.class_name.as_deref().or(owner) {
        Some(given) => {
            Some(class_behind(shop, &classes::resolve_having(shop, given, name)?, Area::Global)?)
        }
        None => None,
    };
    let (member, wraps) = match &class {
        Some(class) => (shop.types.method(class, name)?, methods::wrapped_by(shop, class, name)?),
        None => (None, Vec::new()),
    };

    let sites = call_sites::find(shop, class.as_deref(), name)?;
    let calls = &sites[..sites.partition_point(|site| !site.is_mock)];
    let matches = calls.iter().map(|site| site.certainty).dedup_with_count();
    Ok(Callers {
        receivers: if class.is_none() { commonest_receivers(calls) } else { Vec::new() },
        matches: matches.map(|(count, certainty)| (certainty, count)).collect(),
        page: args.paging.page(sites, DEFAULT_LIMIT).try_map(|site| Caller::new(shop, site))?,
        method: member.as_ref().map_or(name, |member| &member.name).to_owned(),
        definition: member.as_ref().map(|member| member.place()),
        visibility: member.map(|member| member.modifiers.visibility()),
        wraps,
        class,
        is_paged: args.paging.is_given(),
    })
}

fn commonest_receivers(sites: &[CallSite]) -> Vec<(String, usize)> {
    let counts = sites.iter().filter_map(|site| site.receiver.as_deref()).counts();
    let commonest = counts.into_iter().sorted_by_key(|&(class, count)| (Reverse(count), class));
    commonest.take(LISTED_RECEIVERS).map(|(class, count)| (class.to_owned(), count)).collect()
}

impl Caller {
    fn new(shop: &Shop<'_>, site: CallSite) -> Result<Self> {
        let entry_points = match &site.class {
            Some(class) => methods::entry_points_at(shop, class, &site.method)?,
            None => Vec::new(),
        };
        Ok(Self { site, entry_points })
    }
}
