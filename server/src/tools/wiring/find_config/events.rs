//! Observers, by their event, name or class.

use magesnap_analysis::query::Query;
use magesnap_analysis::{Result, Shop, config, events};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::event::Observer;

use crate::answer::{Text, json, labelled};
use crate::listing::{Entry, Found};

struct Observation {
    event: String,
    observer: Observer,
}

json::objects! { Observation { event, ..observer } }

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::with_warnings(config::rejected_files(shop, Subject::Event, None)?);
    for event in events::all(shop)?.iter() {
        for observer in events::observers(event, query.area) {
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
