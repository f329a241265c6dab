//! `find_api`: web API routes, and the code behind them.

use magesnap_analysis::config::Implementation;
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::{Result, Shop, routing};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::records::webapi::{ANONYMOUS, ApiRoute, CUSTOMER};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Paging, Render, Text, json};
use crate::listing::{Entry, Found, Listing};
use crate::tool::Tool;
use crate::tools::wiring::acl;

pub fn tool() -> Tool {
    let description = "REST routes with their service, the class that runs and the ACL. For plugins and the body: trace_api.";
    Tool::new("find_api", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// A route such as `/V1/products/:sku`, a real URL, or words of a URL, service or ACL resource.
    pub query: String,
    /// An HTTP method.
    pub method: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

struct Served {
    route: ApiRoute,
    implementation: Option<Implementation>,
    /// Each resource in words.
    access: Vec<String>,
}

json::objects! { Served { ..route, implementation } }

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Listing> {
    let (verb, url) = routing::split_verb(&args.query);
    let query = Query::new(url, None);
    let found = find(shop, &query, args.method.as_deref().or(verb))?;
    found.into_listing("API route", &query, args.paging)
}

pub fn find(shop: &Shop<'_>, query: &Query, verb: Option<&str>) -> Result<Found> {
    let mut found = Found::about(shop, Subject::Api, &query.text)?;
    let is_asked =
        |route: &ApiRoute| verb.is_none_or(|verb| verb.eq_ignore_ascii_case(&route.verb));
    let (asked, others): (Vec<_>, Vec<_>) =
        routing::api_routes(shop, &query.text, None)?.into_iter().partition(is_asked);
    if asked.is_empty() && !others.is_empty() {
        let names: Vec<String> = others.iter().map(ApiRoute::name).collect();
        found.notes.push(format!("That URL has only: {}", names.join(", ")));
    } else if asked.is_empty() {
        search(shop, query, is_asked, &mut found)?;
    }
    for route in asked {
        found.add(Fit::Exact, Served::new(shop, route)?);
    }
    Ok(found)
}

fn search(
    shop: &Shop<'_>,
    query: &Query,
    is_asked: impl Fn(&ApiRoute) -> bool,
    found: &mut Found,
) -> Result<()> {
    let all = routing::all_api_routes(shop)?;
    let mut fitting = Vec::new();
    for route in all.iter().flatten().filter(|route| is_asked(route)) {
        let service = format!("{}::{}", route.class, route.method);
        let texts = route.resources.iter().chain([&service]);
        fitting.extend(found.weigh(query, &route.url, texts).map(|fit| (fit, route.clone())));
    }
    if let [(_, only)] = &fitting[..] {
        found.add(Fit::Exact, Served::new(shop, only.clone())?);
    } else {
        fitting.into_iter().for_each(|(fit, route)| found.add(fit, route));
    }
    Ok(())
}

impl Served {
    fn new(shop: &Shop<'_>, route: ApiRoute) -> Result<Self> {
        let describe = |resource: &String| match resource.as_str() {
            ANONYMOUS => Ok("no login (anonymous)".to_owned()),
            CUSTOMER => Ok("a logged-in customer (self)".to_owned()),
            id => acl::describe(shop, id),
        };
        Ok(Self {
            implementation: Implementation::find(
                shop,
                &route.class,
                &route.method,
                Area::WebapiRest,
            )?,
            access: route.resources.iter().map(describe).collect::<Result<_>>()?,
            route,
        })
    }
}

impl Entry for ApiRoute {
    fn summary(&self, out: &mut Text) {
        out.fact(format_args!("{}: {}::{}", self.name(), self.class, self.method), &self.place);
    }
}

impl Entry for Served {
    fn summary(&self, out: &mut Text) {
        self.route.summary(out);
    }

    fn detail(&self, out: &mut Text) {
        self.implementation.iter().for_each(|implementation| implementation.write(out));
        out.line(format_args!("needs {}", self.access.join(" and ")));
        for parameter in &self.route.parameters {
            let how = if parameter.forced { "is forced to" } else { "defaults to" };
            out.line(format_args!("{} {how} {}", parameter.name, parameter.value));
        }
        out.ineffective(&self.route.ineffective);
    }
}
