//! `find_controller`: the action class behind a URL.

use itertools::Itertools;
use magesnap_analysis::config::Implementation;
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::routing::Dispatch;
use magesnap_analysis::{Result, Shop, config, routing};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::records::route::{Action, Route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Paging, Render, Text, abridged, counted, json};
use crate::listing::{Entry, Found, Listing};
use crate::tool::{InArea, Tool};
use crate::tools::wiring::acl;

const LISTED_SIBLINGS: usize = 25;
const BEYOND_ROUTES: &str = "URL rewrites, CMS pages and custom routers can serve other URLs. The \
                             first two lie in the database, in url_rewrite and cms_page.";

pub fn tool() -> Tool {
    let description =
        "The action class that the router picks for a URL. For what it goes on to do: trace_flow.";
    Tool::new("find_controller", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// `frontName/path/action` or a whole URL. Words, a layout handle or a class list the actions that fit.
    pub route: String,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

struct Chosen {
    action: Action,
    implementation: Option<Implementation>,
    /// The click path of `resource` in a role's form.
    role_resource: Option<String>,
    declared_by: Route,
}

json::objects! { Chosen { ..action, implementation, role_resource, declared_by } }

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Listing> {
    let query = Query::new(&args.route, args.area.area.filter(|area| *area != Area::Global));
    let mut found = Found::with_warnings(config::rejected_files(shop, Subject::Route, None)?);
    let dispatches = routing::dispatches(shop, &query.text, query.area)?;
    let is_whole_route = query.text.trim_matches('/').matches('/').count() >= 2;
    for Dispatch { route, action } in dispatches {
        match action {
            Some(action) => {
                let is_front_page = !query.text.trim_matches('/').contains('/');
                found.notes.extend(is_front_page.then(|| siblings(shop, &route, "")).transpose()?);
                found.notes.extend(id_in_place_of_front_name(&query.text, &route));
                found.add(Fit::Exact, Chosen::new(shop, action, route)?);
            }
            None if is_whole_route => found.notes.push(siblings(shop, &route, &query.text)?),
            None => {}
        }
    }
    if found.is_empty() {
        explain_or_list(shop, &query, is_whole_route, &mut found)?;
    }
    found.into_listing("route", &query, args.paging)
}

fn id_in_place_of_front_name(url: &str, route: &Route) -> Option<String> {
    let front_name = route.front_name.as_deref()?;
    url.split('/').all(|part| part != front_name).then(|| {
        format!("`{}` is the route's id, as getUrl() takes it; URLs have `{front_name}`.", route.id)
    })
}

fn explain_or_list(
    shop: &Shop<'_>,
    query: &Query,
    is_whole_route: bool,
    found: &mut Found,
) -> Result<()> {
    let front_name = query.text.trim_matches('/').split('/').next().unwrap_or_default();
    found.ineffective.extend(config::switched_off(shop, Subject::Route, front_name)?);
    let actions = routing::all_actions(shop)?;
    let words = Query::new(query.text.trim_matches('/'), None);
    for action in actions.iter().filter(|it| query.area.is_none_or(|area| area == it.area)) {
        if is_whole_route {
            found.miss(&action.route);
        } else {
            let texts = [&action.class, &action.handle, action.menu.as_deref().unwrap_or_default()];
            found.offer(&words, &action.route, &texts, || action.clone());
        }
    }
    if is_whole_route {
        let elsewhere =
            routing::dispatches(shop, &query.text, None)?.into_iter().filter_map(|it| it.action);
        found.notes.extend(elsewhere.map(|it| format!("In {} it leads to {}.", it.area, it.class)));
    }
    let is_page = routing::is_address(&query.text) || query.text.ends_with(".html");
    if is_whole_route || (is_page && found.is_empty()) {
        found.notes.push(BEYOND_ROUTES.to_owned());
    }
    Ok(())
}

/// The actions of a route, those that share the most with `asked` first.
fn siblings(shop: &Shop<'_>, route: &Route, asked: &str) -> Result<String> {
    let front_name = route.front_name.as_deref().unwrap_or(&route.id);
    let prefix = format!("{front_name}/");
    let mut actions = routing::actions_under(shop, route.area, &prefix)?;
    let asked = asked.find(&prefix).map_or("", |start| &asked[start..]).to_ascii_lowercase();
    let shared =
        |it: &Action| it.route.bytes().zip(asked.bytes()).take_while(|(a, b)| a == b).count();
    actions.sort_by_key(|action| std::cmp::Reverse(shared(action)));
    let names = actions.iter().map(|it| it.route.strip_prefix(&prefix).unwrap_or(&it.route));
    let count = counted(actions.len(), "action");
    Ok(format!("The {count} of {prefix} in {}: {}", route.area, abridged(names, LISTED_SIBLINGS)))
}

impl Chosen {
    fn new(shop: &Shop<'_>, action: Action, declared_by: Route) -> Result<Self> {
        Ok(Self {
            implementation: Implementation::find(shop, &action.class, "execute", action.area)?,
            role_resource: action
                .resource
                .as_ref()
                .map(|id| acl::describe(shop, id))
                .transpose()?,
            action,
            declared_by,
        })
    }
}

impl Entry for Action {
    fn summary(&self, out: &mut Text) {
        out.fact(format_args!("{} ({}): {}", self.route, self.area, self.class), &self.place);
    }

    fn detail(&self, out: &mut Text) {
        let verbs = if self.verbs.is_empty() {
            "any HTTP method".to_owned()
        } else {
            self.verbs.join(", ")
        };
        out.line(format_args!("accepts {verbs}; layout handle {}", self.handle));
        if let Some(menu) = &self.menu {
            out.line(format_args!("menu: {menu}"));
        }
    }
}

impl Entry for Chosen {
    fn summary(&self, out: &mut Text) {
        self.action.summary(out);
    }

    fn detail(&self, out: &mut Text) {
        self.implementation.iter().for_each(|implementation| implementation.write(out));
        self.action.detail(out);
        out.list("needs", &self.role_resource);
        if let Some(place) = &self.action.access_decided_at {
            out.fact("its own _isAllowed() decides who may open it", place);
        }
        let Route { id, modules, .. } = &self.declared_by;
        if let Some((position, module)) =
            modules.iter().find_position(|it| it.name == self.action.module)
        {
            let rank = match modules.len() {
                1 => String::new(),
                count => format!(", asked as number {} of {count}", position + 1),
            };
            out.fact(format_args!("route `{id}`, module {}{rank}", module.name), &module.place);
        }
        out.ineffective(&self.action.ineffective);
    }
}
