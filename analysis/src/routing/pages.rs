//! The routers of the storefront and the admin.

use magesnap_format::records::file::Area;
use magesnap_format::records::route::{ACTIONS, Action, ROUTES, Route, action_key};

use super::path_parts;
use crate::{Result, Shop};

const DEFAULT_PART: &str = "index";
const ADMIN_PREFIX: &str = "admin";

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
        // The first part may be a store code.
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
