//! From a page as people name it to its layout handles, and back.

use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::records::layout::HANDLES;
use magesnap_format::records::route::{ACTIONS, ROUTES, action_key};
use magesnap_lookup::design::Design;

use crate::{Result, Shop, routing};

/// A page has a handful.
const MAX_HANDLES: usize = 50;

#[derive(Default)]
pub struct Handles {
    pub names: Vec<String>,
    /// The area of the action that a URL among them leads to.
    pub route_area: Option<Area>,
}

impl Handles {
    /// `given` is handles, their files or URLs, with commas between them.
    pub fn parse(shop: &Shop<'_>, given: &str, area: Option<Area>) -> Result<Self> {
        let mut handles = Self::default();
        for name in given.split(',').map(str::trim).filter(|it| !it.is_empty()).take(MAX_HANDLES) {
            let mut action = None;
            if name.contains('/') {
                let dispatches = routing::dispatches(shop, name, handles.route_area.or(area))?;
                action = dispatches.into_iter().find_map(|dispatch| dispatch.action);
            }
            match action {
                Some(action) => {
                    handles.route_area = Some(action.area);
                    handles.names.push(action.handle);
                }
                None => handles.names.push(name.trim_end_matches(".xml").to_owned()),
            }
        }
        Ok(handles)
    }

    /// An action has a page even if no file is named after it.
    pub fn is_page_in(&self, design: &Design<'_>) -> Result<bool> {
        Ok(self.route_area.is_some() || self.without_files(design)?.len() < self.names.len())
    }

    pub fn without_files(&self, design: &Design<'_>) -> Result<Vec<String>> {
        let mut without = Vec::new();
        for name in &self.names {
            if !has_files(design, name)? {
                without.push(name.clone());
            }
        }
        Ok(without)
    }
}

pub fn has_files(design: &Design<'_>, handle: &str) -> Result<bool> {
    Ok(design.handle(handle)?.is_some_and(|handle| !handle.files.is_empty()))
}

/// The route of the action whose page has `handle`, with its click path in the admin.
pub fn opened_by(design: &Design<'_>, handle: &str) -> Result<Option<String>> {
    let mut keys = Vec::new();
    for route in design.snapshot.only(&ROUTES)?.iter().filter(|it| it.area == design.area) {
        // A handle is the route's id, the controller's path and the action, which has no `_`.
        let rest = handle.strip_prefix(&format!("{}_", route.id.to_ascii_lowercase()));
        let parts = route.front_name.as_ref().zip(rest.and_then(|rest| rest.rsplit_once('_')));
        keys.extend(parts.map(|(front, (path, name))| action_key(route.area, front, path, name)));
    }
    let actions = keys.iter().sorted().map(|key| design.snapshot.get(&ACTIONS, key));
    let actions: Vec<_> = actions.flatten_ok().try_collect()?;
    let action = actions.into_iter().find(|action| action.handle == handle);
    Ok(action.map(|action| [action.route].into_iter().chain(action.menu).join(", under ")))
}

pub fn handle_names<'a>(design: &Design<'a>) -> Result<Vec<&'a str>> {
    Ok(design.names_in(&HANDLES)?)
}
