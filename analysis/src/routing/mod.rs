//! From a URL to what handles it, as Magento's routers decide.

mod api;
mod lists;
mod pages;

pub use self::api::{api_routes, is_api_url, near_api_urls, split_verb};
pub use self::lists::{actions_under, all_actions, all_api_routes, routes};
pub use self::pages::{Dispatch, dispatches};

/// Whether it is written as a browser shows it, and so is no class, setting or handle.
pub fn is_address(text: &str) -> bool {
    text.starts_with('/') || text.contains("://")
}

/// The parts of a URL's path, without its host and its query.
fn path_parts(url: &str) -> impl Iterator<Item = &str> {
    let url = url.trim().split(['?', '#']).next().unwrap_or_default();
    let path =
        url.split_once("://").map_or(url, |(_, rest)| rest.split_once('/').unwrap_or_default().1);
    path.split('/').filter(|part| !part.is_empty())
}
