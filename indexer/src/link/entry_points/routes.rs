//! `routes.xml`: the front names of each area, and the modules that serve each.

use indexmap::IndexMap;
use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::route::{ROUTES, Route, RouteModule};
use magesnap_lookup::etc;

use super::Linker;
use crate::link::dom::Node;

pub const UNREACHABLE: &str = "unreachable-route";

/// The one router that `App\Route\Config` reads in each area.
const ROUTERS: [(Area, &str); 2] = [(Area::Frontend, "standard"), (Area::Adminhtml, "admin")];

pub fn link(linker: &mut Linker<'_>) -> Result<Vec<Route>> {
    let mut routes = Vec::new();
    for (area, router_id) in ROUTERS {
        let merged = linker.merge(&etc::ROUTES, area)?;
        linker.note_modules_off(Subject::Route, &merged, "router/route", "frontName");
        let mut by_id = IndexMap::new();
        for router in merged.root.select("router") {
            if router.attribute("id") == Some(router_id) {
                let read = router.select("route").map(|node| read_route(linker, node, area));
                by_id = read.map(|route| (route.id.clone(), route)).collect();
            } else if let Some(route) = router.child("route") {
                let message = format!("Magento reads only the router `{router_id}` in {area}");
                linker.report(Finding::warning(UNREACHABLE, route.place(), message));
            }
        }
        routes.extend(by_id.into_values());
    }
    linker.out.tables.put_only(&ROUTES, &routes);
    Ok(routes)
}

fn read_route(linker: &mut Linker<'_>, node: &Node, area: Area) -> Route {
    let id = node.attribute("id").unwrap_or_default().to_owned();
    Route {
        ineffective: linker.overridden(node, "frontName", &format!("the front name of `{id}`")),
        id,
        area,
        front_name: node.string("frontName"),
        modules: sort_modules(node),
        place: node.place(),
    }
}

/// Mirrors `App\Route\Config\Converter::_sortModulesList`: `before` and `after` see only the
/// modules that were declared earlier, and an unknown name means first or last.
fn sort_modules(route: &Node) -> Vec<RouteModule> {
    let mut sorted: Vec<RouteModule> = Vec::new();
    for node in route.select("module") {
        let find = |name| sorted.iter().position(|module| module.name == name);
        let position = match (node.attribute("before"), node.attribute("after")) {
            (Some(before), _) => find(before).unwrap_or(0),
            (None, after) => after.and_then(find).map_or(sorted.len(), |position| position + 1),
        };
        let name = node.attribute("name").unwrap_or_default().to_owned();
        sorted.insert(position, RouteModule { name, place: node.place() });
    }
    sorted.into_iter().unique_by(|module| module.name.clone()).collect()
}
