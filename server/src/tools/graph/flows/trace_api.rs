//! `trace_api`: from a request to the route, the class that serves it, its plugins and its body.

use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::records::webapi::ApiRoute;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Diagram, Outline, Page, Paging, Render, Text, counted, json};
use crate::listing::Entry;
use crate::tool::{InArea, Tool};
use crate::tools::text::excerpt::Excerpt;
use magesnap_analysis::graph::down;
use magesnap_analysis::graph::methods;
use magesnap_analysis::scripts::{self, Sender};
use magesnap_analysis::{Error, Result, Shop, classes, routing};

/// More routes than this are only listed.
const TRACED_ROUTES: usize = 4;

pub fn tool() -> Tool {
    let description = "A REST URL or service to its route, implementation, plugins and method body. For what that runs: trace_flow.";
    Tool::new("trace_api", description, run).with_diagram()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A route or a real URL, such as `/rest/default/V1/products/24-MB01`.
    pub url: Option<String>,
    /// In place of a URL: a service, a class that implements one, or `Service::method`.
    pub interface_name: Option<String>,
    /// An HTTP method, or the name of the service's method.
    pub method: Option<String>,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct ApiTraces(Page<Traced>);

#[derive(Serialize)]
struct Traced {
    #[serde(flatten, with = "json")]
    route: ApiRoute,
    /// The implementation, and then its plugins.
    runs: Option<Outline>,
    body: Option<Excerpt>,
    #[serde(with = "json")]
    scripts: Vec<Sender>,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<ApiTraces> {
    let (mut routes, method) = match (&args.url, &args.interface_name) {
        (Some(url), _) => (routing::api_routes(shop, url, None)?, args.method.as_deref()),
        (None, Some(name)) => match classes::split_method(name) {
            (Some(class), method) => (methods::api_routes(shop, class)?, Some(method)),
            (None, class) => (methods::api_routes(shop, class)?, args.method.as_deref()),
        },
        (None, None) => return Err(Error::invalid("Pass `url` or `interfaceName`.")),
    };
    if let Some(url) = args.url.as_ref().filter(|_| routes.is_empty()) {
        let (name, near) =
            (routing::split_verb(url).1.to_owned(), routing::near_api_urls(shop, url)?);
        return Err(Error::Unknown { kind: "API route", name, near });
    }
    let all = routes.iter().map(|it| format!("{} ({})", it.name(), it.method)).join(", ");
    routes.retain(|it| {
        method.is_none_or(|m| it.verb.eq_ignore_ascii_case(m) || it.method.eq_ignore_ascii_case(m))
    });
    if routes.is_empty() && !all.is_empty() {
        return Err(Error::invalid(format!("No route has that `method`. There are: {all}.")));
    }
    let (area, page) = (args.area.area.unwrap_or(Area::WebapiRest), args.paging.page(routes, 50));
    let is_traced = page.results.len() <= TRACED_ROUTES;
    let traced = |route| {
        if is_traced {
            Traced::new(shop, route, area)
        } else {
            Ok(Traced { route, runs: None, body: None, scripts: Vec::new() })
        }
    };
    Ok(ApiTraces(page.try_map(traced)?))
}

impl Traced {
    fn new(shop: &Shop<'_>, route: ApiRoute, area: Area) -> Result<Self> {
        let runs = down::with_plugins(shop, area, &route.class, &route.method, &route.place)?;
        let mut body = None;
        if let Some(class) = runs.nodes.first().and_then(|node| node.class.as_ref())
            && let Some(member) = shop.types.method(class, &route.method)?
            && let Some(file) = shop.snapshot.file(&member.owner.file)?
        {
            body = Some(Excerpt::new(
                &file.path,
                &file.text()?,
                member.lines.start as usize,
                member.lines.end as usize,
            ));
        }
        Ok(Self {
            scripts: scripts::senders_of(shop, &route.name())?,
            route,
            runs: Some(Outline::new(runs, Paging::default())),
            body,
        })
    }

    fn write(&self, out: &mut Text) {
        self.route.summary(out);
        let Some(runs) = &self.runs else { return };
        out.line(format_args!("needs {}", self.route.resources.join(" and ")));
        self.scripts.iter().for_each(|script| script.write(out));
        let plugins = runs.tree.nodes.len().saturating_sub(1);
        out.line(format_args!(
            "runs {}, with {}:",
            runs.scope(),
            counted(plugins, "plugin method")
        ));
        out.nested(|out| runs.write(out));
        self.body.iter().for_each(|body| body.render_compact(out));
    }
}

impl Answer for ApiTraces {
    fn render(&self, out: &mut Text) {
        let page = &self.0;
        match page.results.first() {
            None if page.total == 0 => out.line(
                "No webapi.xml has a route to that type, or to an interface that is built as it.",
            ),
            Some(Traced { runs: Some(_), .. }) if page.results.len() == page.total => {
                out.shared(&page.results, |out, traced| traced.write(out));
            }
            _ => {
                out.line(format_args!(
                    "{}; pass `url` and `method` to trace one.",
                    counted(page.total, "route")
                ));
                out.page(page, |out, traced| traced.write(out));
            }
        }
    }

    fn diagram(&self) -> Option<Diagram> {
        let Traced { route, runs, .. } = self.0.results.first()?;
        Some(runs.as_ref()?.diagram(Some(&route.name())))
    }
}
