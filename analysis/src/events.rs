//! Events and their observers.

use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::records::dispatch::DISPATCHES;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::event::{EVENTS, Event, Observer};
use magesnap_format::records::file::Area;

use crate::query::Query;
use crate::{Result, Shop, config, near};

/// In any case. Nothing if no `events.xml` names it.
pub fn named(shop: &Shop<'_>, name: &str) -> Result<Option<Event>> {
    Ok(shop.snapshot.event(name)?)
}

pub fn all(shop: &Shop<'_>) -> Result<Arc<Vec<Event>>> {
    shop.cached(|| Ok(shop.snapshot.scan(&EVENTS, "")?))
}

/// Whether some code dispatches exactly that name.
pub fn is_dispatched(shop: &Shop<'_>, name: &str) -> Result<bool> {
    Ok(shop.snapshot.get(&DISPATCHES, name.to_lowercase())?.is_some())
}

/// What fires in `area`, or without one each observer once, in the area that declares it.
pub fn observers(event: &Event, area: Option<Area>) -> Vec<&Observer> {
    let Some(area) = area else {
        let scopes = event.scopes.iter();
        return scopes
            .flat_map(|it| it.observers.iter().filter(|own| own.area == it.area))
            .collect();
    };
    event.observers(area).iter().collect()
}

pub struct Observing {
    pub event: String,
    pub observer: Observer,
}

/// The observers whose events or classes hold the words of `query`, by event.
pub fn observing(shop: &Shop<'_>, query: &Query) -> Result<Vec<Observing>> {
    let mut found = Vec::new();
    for event in all(shop)?.iter() {
        let fitting = observers(event, query.area).into_iter();
        let fitting = fitting.filter(|it| query.fit_with(&event.name, &it.class).is_some());
        found.extend(
            fitting.map(|it| Observing { event: event.name.clone(), observer: it.clone() }),
        );
    }
    Ok(found)
}

/// The observed events that a part of a name, a slip or the class of an observer may mean.
pub fn similar_events(shop: &Shop<'_>, query: &Query) -> Result<Vec<String>> {
    let names = shop.snapshot.keys(&EVENTS)?;
    let fitting =
        names.iter().filter(|name| query.fit(name).is_some()).map(|&name| name.to_owned());
    let mut similar: Vec<String> = fitting.collect();
    if similar.is_empty() {
        similar.extend(
            config::entry_points_like(shop, Subject::Event, query)?.into_iter().map(|it| it.name),
        );
        similar.extend(near::matches(&query.text, names));
    }
    Ok(similar.into_iter().unique().collect())
}
