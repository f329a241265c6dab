//! `webapi.xml`: the service method behind each URL and HTTP method.

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::webapi::{API_ALIASES, API_ROUTES, ApiParameter, ApiRoute};
use magesnap_lookup::etc;

use super::Linker;
use crate::link::dom::Node;

/// Mirrors `Webapi\Model\Config\Converter`.
pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    let merged = linker.merge(&etc::WEBAPI, Area::Global)?;
    let mut by_url: BTreeMap<String, Vec<ApiRoute>> = BTreeMap::new();
    for node in merged.root.select("route") {
        let Some(mut route) = read_route(linker, node) else { continue };
        let routes = by_url.entry(route.url.clone()).or_default();
        let repeated = routes.extract_if(.., |earlier| earlier.verb == route.verb);
        route.ineffective.extend(repeated.map(|earlier| {
            let service = format!("{}::{}", earlier.class, earlier.method);
            Ineffective::new(service, Ineffective::OVERRIDDEN, earlier.place)
        }));
        routes.push(route);
    }
    for node in merged.switched_off("route") {
        if let Some((verb, url)) = node.attribute("method").zip(node.attribute("url")) {
            linker.note_off(Subject::Api, url.trim(), node.module_off(format!("{verb} {url}")));
        }
    }
    for route in by_url.values().flatten() {
        linker.enter(EntryPoint {
            kind: Subject::Api,
            name: route.name(),
            area: Area::WebapiRest,
            class: route.class.clone(),
            method: route.method.clone(),
            place: route.place.clone(),
        })?;
    }
    linker.out.count("api_routes", by_url.values().flatten().count());
    linker.out.put_all(&API_ROUTES, &by_url);
    Ok(())
}

/// Mirrors `WebapiAsync\Model\ServiceConfig\Converter`.
pub fn link_aliases(linker: &mut Linker<'_>) -> Result<()> {
    let merged = linker.merge(&etc::WEBAPI_ASYNC, Area::Global)?;
    let mut aliases: BTreeMap<String, BTreeMap<String, String>> = BTreeMap::new();
    for node in merged.root.select("route") {
        let given = |name| node.attribute(name).filter(|value| !value.is_empty());
        if let [Some(alias), Some(verb), Some(url)] = ["alias", "method", "url"].map(given) {
            let urls = aliases.entry(alias.trim_start_matches('/').to_owned()).or_default();
            urls.insert(verb.to_owned(), url.to_owned());
        }
    }
    aliases.remove("");
    linker.out.put_all(&API_ALIASES, &aliases);
    Ok(())
}

fn read_route(linker: &mut Linker<'_>, node: &Node) -> Option<ApiRoute> {
    let service = node.child("service")?;
    let mut route = ApiRoute {
        url: node.attribute("url")?.trim().to_owned(),
        verb: node.attribute("method")?.to_owned(),
        class: service.class("class")?.to_owned(),
        method: service.attribute("method")?.to_owned(),
        resources: Vec::new(),
        parameters: node.select("data/parameter").filter_map(read_parameter).collect(),
        place: service.value("class")?.place(),
        ineffective: Vec::new(),
    };
    let name = route.name();
    for attribute in ["class", "method"] {
        route.ineffective.extend(linker.overridden(service, attribute, &name));
    }
    route.resources = linker.resources_of(node, Subject::Api, &name).into_iter().unique().collect();
    Some(route)
}

fn read_parameter(node: &Node) -> Option<ApiParameter> {
    let name = node.attribute("name")?.to_owned();
    Some(ApiParameter { name, value: node.text().to_owned(), forced: node.is_true("force") })
}
