//! All routes and actions, for the questions that do not start from a URL.

use std::sync::Arc;

use magesnap_format::records::file::Area;
use magesnap_format::records::route::{ACTIONS, Action, ROUTES, Route};
use magesnap_format::records::webapi::{API_ROUTES, ApiRoute};

use crate::{Result, Shop};

pub fn routes(shop: &Shop<'_>) -> Result<Vec<Route>> {
    Ok(shop.snapshot.only(&ROUTES)?)
}

pub fn all_actions(shop: &Shop<'_>) -> Result<Arc<Vec<Action>>> {
    shop.cached(|| Ok(shop.snapshot.scan(&ACTIONS, "")?))
}

/// The actions whose routes start with `prefix`.
pub fn actions_under(shop: &Shop<'_>, area: Area, prefix: &str) -> Result<Vec<Action>> {
    Ok(shop.snapshot.scan(&ACTIONS, format!("{area} {prefix}"))?)
}

/// By URL.
pub fn all_api_routes(shop: &Shop<'_>) -> Result<Arc<Vec<Vec<ApiRoute>>>> {
    shop.cached(|| Ok(shop.snapshot.scan(&API_ROUTES, "")?))
}
