//! The router of the web API.

use std::collections::BTreeMap;

use magesnap_format::records::webapi::{API_ALIASES, API_ROUTES, ApiRoute};

use super::path_parts;
use crate::{Result, Shop, near};

const VERBS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// The web API routes that answer `url`: one for each HTTP method, or for `verb` alone.
///
/// `url` is a route as declared, or a request such as `GET /rest/de/V1/products/24-MB01?fields=sku`.
pub fn api_routes(shop: &Shop<'_>, url: &str, verb: Option<&str>) -> Result<Vec<ApiRoute>> {
    let (named_verb, url) = split_verb(url);
    let verb = verb.or(named_verb);
    let aliased = aliased_urls(shop, url)?;
    let mut found = routes_at(shop, url, verb)?;
    found.retain(|route| !aliased.contains_key(&route.verb));
    for (its_verb, url) in &aliased {
        if verb.is_none_or(|verb| verb.eq_ignore_ascii_case(its_verb)) {
            found.extend(routes_at(shop, url, Some(its_verb))?);
        }
    }
    Ok(found)
}

/// What `WebapiAsync\Plugin\ControllerRest` puts in place of `url`, by HTTP method.
fn aliased_urls(shop: &Shop<'_>, url: &str) -> Result<BTreeMap<String, String>> {
    let parts = Vec::from_iter(path_parts(url));
    // A store's code may follow the `rest`.
    let starts = parts.iter().position(|part| *part == "rest").map_or(0..=0, |at| at + 1..=at + 2);
    let paths = starts.filter_map(|start| Some(parts.get(start..)?.join("/")));
    let mut found = paths.map(|path| shop.snapshot.get(&API_ALIASES, path));
    Ok(found.find_map(|urls| urls.transpose()).transpose()?.unwrap_or_default())
}

/// Mirrors `Webapi\Model\Rest\Config` and its router: a route that is spelled like the request
/// wins, and otherwise the last that fits in the order of their URLs.
fn routes_at(shop: &Shop<'_>, url: &str, verb: Option<&str>) -> Result<Vec<ApiRoute>> {
    let parts = &from_version(url);
    let spelled = format!("/{}", parts.join("/"));
    let mut urls = shop.snapshot.keys(&API_ROUTES)?;
    urls.retain(|declared| fits(declared, parts));
    urls.sort_by_key(|&declared| declared == url || declared == spelled);

    let mut found: Vec<ApiRoute> = Vec::new();
    for declared in urls.into_iter().rev() {
        for route in shop.snapshot.get(&API_ROUTES, declared)?.unwrap_or_default() {
            let is_asked = verb.is_none_or(|verb| verb.eq_ignore_ascii_case(&route.verb));
            if is_asked && found.iter().all(|winner| winner.verb != route.verb) {
                found.push(route);
            }
        }
    }
    Ok(found)
}

/// The declared URLs that a request without a route may have meant. Each is compared with the
/// request's values in place of its parameters.
pub fn near_api_urls(shop: &Shop<'_>, request: &str) -> Result<Vec<String>> {
    let given = from_version(split_verb(request).1);
    let filled = |declared: &str| {
        let parts = path_parts(declared).enumerate().map(|(position, part)| {
            given.get(position).filter(|_| part.starts_with(':')).map_or(part, |value| *value)
        });
        Vec::from_iter(parts).join("/")
    };
    let declared = shop.snapshot.keys(&API_ROUTES)?;
    let all = Vec::from_iter(declared.into_iter().map(|url| (filled(url), url)));
    let near = near::matches(&given.join("/"), all.iter().map(|(filled, _)| filled));
    let declared_as = |near: &String| all.iter().find(|(filled, _)| filled == near);
    Ok(near.iter().filter_map(declared_as).map(|(_, url)| (*url).to_owned()).collect())
}

pub fn is_api_url(url: &str) -> bool {
    path_parts(url).any(is_version)
}

/// Without the `rest` and the store code that come before the version.
fn from_version(url: &str) -> Vec<&str> {
    let mut parts: Vec<&str> = path_parts(url).collect();
    parts.split_off(parts.iter().position(|part| is_version(part)).unwrap_or(0))
}

/// Splits the HTTP method off `POST /V1/orders`.
pub fn split_verb(request: &str) -> (Option<&str>, &str) {
    match request.trim().split_once(' ') {
        Some((verb, url)) if VERBS.iter().any(|known| known.eq_ignore_ascii_case(verb)) => {
            (Some(verb), url.trim())
        }
        _ => (None, request.trim()),
    }
}

fn is_version(part: &str) -> bool {
    part.strip_prefix('V').is_some_and(|number| number.parse::<u32>().is_ok())
}

fn fits(declared: &str, request: &[&str]) -> bool {
    let mut parts = declared.trim_matches('/').split('/');
    let all_fit = request
        .iter()
        .all(|given| parts.next().is_some_and(|it| it.starts_with(':') || it == *given));
    all_fit && parts.next().is_none()
}
