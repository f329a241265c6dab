//! The dispatches of events, by their names in lower case.

use itertools::Itertools;
use magesnap_format::records::dispatch::{DISPATCHES, Dispatch, fits};
use magesnap_format::records::event::EVENTS;

use crate::{Error, Result, Shop};

/// Without those whose names have run-time parts that could give it.
pub fn named(shop: &Shop<'_>, event: &str) -> Result<Vec<Dispatch>> {
    Ok(shop.snapshot.get(&DISPATCHES, event)?.unwrap_or_default())
}

pub fn fitting(shop: &Shop<'_>, pattern: &str) -> Result<Vec<Dispatch>> {
    let names = shop.snapshot.keys(&DISPATCHES)?.into_iter().filter(|it| fits(pattern, it));
    names.map(|name| named(shop, name)).flatten_ok().collect()
}

pub fn unknown_event(shop: &Shop<'_>, name: &str) -> Result<Error> {
    let known = [shop.snapshot.keys(&EVENTS)?, shop.snapshot.keys(&DISPATCHES)?].concat();
    Ok(Error::unknown("event", name, known))
}
