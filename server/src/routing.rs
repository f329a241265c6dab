//! From a URL to what handles it, as Magento's routers decide.

use magesnap_format::records::file::Area;
use magesnap_format::records::route::{ACTIONS, Action, ROUTES, Route, action_key};
use magesnap_format::records::webapi::{API_ROUTES, ApiRoute};

use crate::{Result, Shop, near};

const DEFAULT_PART: &str = "index";
const ADMIN_PREFIX: &str = "admin";
const VERBS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// What a URL asks of one area's router.
pub struct Dispatch {
    pub route: Route,
    /// Nothing if no module of the route has the action.
    pub action: Option<Action>,
}

/// The dispatch of `url` in each area that knows its front name, or in `area` alone.
///
/// `url` may be whole, with a store code or the admin's prefix, or may start with a route's id, as
/// `getUrl()` takes it. Where some area has the action, the others are left out.
pub fn dispatches(shop: &Shop<'_>, url: &str, area: Option<Area>) -> Result<Vec<Dispatch>> {
    let parts: Vec<&str> = path_parts(url).filter(|part| *part != "index.php").collect();
    let routes = shop.cached(|| Ok(shop.snapshot.only(&ROUTES)?))?;
    let direct = dispatch_in(shop, &routes, &parts, area)?;
    let unprefixed = match parts[..] {
        _ if direct.iter().any(|dispatch| dispatch.action.is_some()) => return Ok(direct),
        // `admin/user/edit` with its area is a route of the front name `admin`, as it stands.
        [ADMIN_PREFIX, _, _] if area.is_some() && !url.starts_with('/') => return Ok(direct),
        [ADMIN_PREFIX, ..] => {
            dispatch_in(shop, &routes, &parts[1..], area.or(Some(Area::Adminhtml)))?
        }
        [_, _, ..] if direct.is_empty() => dispatch_in(shop, &routes, &parts[1..], area)?,
        _ => Vec::new(),
    };
    Ok(if unprefixed.is_empty() { direct } else { unprefixed })
}

/// Mirrors `App\Router\Base`, for which the parts after the third are parameters.
fn dispatch_in(
    shop: &Shop<'_>,
    routes: &[Route],
    parts: &[&str],
    only: Option<Area>,
) -> Result<Vec<Dispatch>> {
    let Some(&first) = parts.first() else { return Ok(Vec::new()) };
    let [path, action] = [1, 2].map(|position| *parts.get(position).unwrap_or(&DEFAULT_PART));
    let mut found = Vec::new();
    for area in only.map_or(vec![Area::Frontend, Area::Adminhtml], |area| vec![area]) {
        let routes = || routes.iter().filter(|route| route.area == area);
        let by_front_name = routes().find(|route| route.front_name.as_deref() == Some(first));
        let Some(route) = by_front_name.or_else(|| routes().find(|route| route.id == first)) else {
            continue;
        };
        // `App\Router\ActionList` keeps the storefront out of the admin's controllers this way.
        let is_allowed = !path.to_ascii_lowercase().contains("adminhtml");
        let action = match route.front_name.as_deref().filter(|_| is_allowed) {
            Some(front_name) => {
                shop.snapshot.get(&ACTIONS, action_key(area, front_name, path, action))?
            }
            None => None,
        };
        found.push(Dispatch { route: route.clone(), action });
    }
    if found.iter().any(|dispatch| dispatch.action.is_some()) {
        found.retain(|dispatch| dispatch.action.is_some());
    }
    Ok(found)
}

/// The web API routes that answer `url`: one for each HTTP method, or for `verb` alone.
///
/// `url` is a route as declared, or a request such as `GET /rest/de/V1/products/24-MB01?fields=sku`.
/// Mirrors `Webapi\Model\Rest\Config` and its router: a route that is spelled like the request
/// wins, and otherwise the last that fits in the order of their URLs.
pub fn api_routes(shop: &Shop<'_>, url: &str, verb: Option<&str>) -> Result<Vec<ApiRoute>> {
    let (named_verb, url) = split_verb(url);
    let verb = verb.or(named_verb);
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

/// Whether it is written as a browser shows it, and so is no class, setting or handle.
pub fn is_address(text: &str) -> bool {
    text.starts_with('/') || text.contains("://")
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

/// The parts of a URL's path, without its host and its query.
fn path_parts(url: &str) -> impl Iterator<Item = &str> {
    let url = url.trim().split(['?', '#']).next().unwrap_or_default();
    let path =
        url.split_once("://").map_or(url, |(_, rest)| rest.split_once('/').unwrap_or_default().1);
    path.split('/').filter(|part| !part.is_empty())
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
