//! Observers, by their event, name or class.

use magesnap_format::records::entry_point::ROLE;
use magesnap_format::records::event::{EVENTS, Observer};
use serde::Serialize;

use crate::answer::{Text, labelled};
use crate::listing::{Entry, Found, Query};
use magesnap_analysis::{Result, Shop};

#[derive(Serialize)]
struct Observation {
    event: String,
    #[serde(flatten)]
    observer: Observer,
}

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::resting_on(shop, ROLE, &["/events.xml"])?;
    for event in shop.cached(|| Ok(shop.snapshot.scan(&EVENTS, "")?))?.iter() {
        let observers: Vec<&Observer> = match query.area {
            Some(area) => event.observers(area).iter().collect(),
            None => (event.scopes.iter())
                .flat_map(|scope| {
                    scope.observers.iter().filter(|observer| observer.area == scope.area)
                })
                .collect(),
        };
        for observer in observers {
            let texts = [&observer.name, observer.class.as_deref().unwrap_or_default()];
            let entry = || Observation { event: event.name.clone(), observer: observer.clone() };
            found.offer(query, &event.name, &texts, entry);
        }
    }
    Ok(found)
}

impl Entry for Observation {
    fn summary(&self, out: &mut Text) {
        let Observer { name, class, area, place } = &self.observer;
        let class = labelled(": ", class.as_deref());
        out.fact(format_args!("{} ({area}) is observed by {name}{class}", self.event), place);
    }
}
