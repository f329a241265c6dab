//! `find_observer`: what a dispatch of an event calls.

use magesnap_analysis::events::{Observing, similar_events};
use magesnap_analysis::query::Query;
use magesnap_analysis::{Result, Shop, config, events};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::event::{Event, EventScope, Observer};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::answer::{Answer, Page, Paging, Render, Text, area_tag, clip, counted, in_area, json};
use crate::tool::{InArea, Tool};
use crate::tools::wiring::makers::{ByMaker, OneOrList};

const LISTED_EVENTS: usize = 40;

pub fn tool() -> Tool {
    let description =
        "An event's observers in firing order. For who dispatches it: find_event_flow.";
    Tool::new("find_observer", description, one_or_list).core()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// An event. A part of a name, or an observer's class, lists the events that fit. Without it,
    /// or with a filter, observers are listed.
    event_name: Option<String>,
    #[serde(flatten)]
    by: ByMaker,
    #[serde(flatten)]
    area: InArea,
    #[serde(flatten)]
    paging: Paging,
}

pub struct Observers {
    page: Page<Observer>,
    event: String,
    area: Area,
    ineffective: Vec<Ineffective>,
    /// The other areas in which something else happens.
    areas: Vec<EventScope>,
    /// For a name that no `events.xml` has, the observed events that it may mean.
    similar: Option<Vec<String>>,
    /// Whether some code dispatches exactly that name.
    is_dispatched: bool,
    warnings: Vec<Finding>,
    is_area_asked: bool,
    /// The results before paging.
    all: Vec<Observer>,
}

json::answers! {
    Observers { ..page, event, area, ineffective as "losers", areas, similar, is_dispatched, warnings }
}

json::objects! {
    EventScope { area, observers, ineffective as "losers" }
    Observing { event, ..observer }
}

fn one_or_list(shop: &Shop<'_>, args: Args) -> Result<OneOrList<Observers, Observing>> {
    let Args { event_name, by, area, paging } = args;
    let query = Query::new(event_name.as_deref().unwrap_or_default(), area.area);
    if event_name.is_some() && !by.is_given() {
        return Ok(OneOrList::One(Box::new(run(shop, &query, paging)?)));
    }
    let all = events::observing(shop, &query)?;
    Ok(OneOrList::List(by.list(shop, "observer", all, |it| &it.observer.place, paging)?))
}

impl Render for Observing {
    fn write(&self, out: &mut Text) {
        let Observer { name, class, area, place } = &self.observer;
        let class = class.as_ref().unwrap_or(name);
        out.fact(format_args!("{}{}: {class}", self.event, area_tag(*area)), place);
    }
}

pub fn run(shop: &Shop<'_>, query: &Query, paging: Paging) -> Result<Observers> {
    let area = query.area.unwrap_or(Area::Global);
    let event = events::named(shop, &query.text)?;
    let scope = event.as_ref().and_then(|event| event.scope(area));
    let (all, ineffective) =
        scope.map(|it| (it.observers.clone(), it.ineffective.clone())).unwrap_or_default();
    Ok(Observers {
        page: paging.page(all.clone(), 200),
        event: clip(&query.text, 200).into_owned(),
        area,
        ineffective,
        areas: event.iter().flat_map(|event| other_areas(event, area)).collect(),
        similar: event.is_none().then(|| similar_events(shop, query)).transpose()?,
        is_dispatched: events::is_dispatched(shop, &query.text)?,
        warnings: config::rejected_files(shop, Subject::Event, query.area)?,
        is_area_asked: query.area.is_some(),
        all,
    })
}

fn other_areas(event: &Event, asked: Area) -> impl Iterator<Item = EventScope> {
    event.scopes.iter().filter(move |it| it.area != asked && it.area != Area::Global).cloned()
}

fn write_observer(position: usize, observer: &Observer, out: &mut Text) {
    let class = observer.class.as_deref().unwrap_or("no class");
    out.fact(format_args!("{position}. {}: {class}", observer.name), &observer.place);
}

impl Answer for Observers {
    fn render(&self, out: &mut Text) {
        out.warnings(&self.warnings);
        if let Some(similar) = &self.similar {
            return self.write_unobserved(similar, out);
        }
        let (event, scope) = (&self.event, in_area(self.area));
        match self.page.total {
            0 => out.line(format_args!("{event} has no observers {scope}.")),
            total => {
                out.line(format_args!("{event} fires {} {scope}:", counted(total, "observer")))
            }
        }
        let mut position = self.page.offset;
        out.page(&self.page, |out, observer| {
            position += 1;
            write_observer(position, observer, out);
        });
        out.ineffective(&self.ineffective);
        if self.is_area_asked {
            let different = self.areas.iter().filter(|other| other.observers != self.all);
            out.list("Other observers fire in:", different.map(|other| other.area));
        } else {
            self.areas.iter().for_each(|other| self.write_difference(other, out));
        }
    }
}

impl Observers {
    fn write_unobserved(&self, similar: &[String], out: &mut Text) {
        let remark = if self.is_dispatched {
            "but it is dispatched; find_event_flow tells where"
        } else {
            "and no dispatch spells it; find_event_dispatchers also tries computed names"
        };
        out.line(format_args!("No events.xml names `{}`, {remark}.", self.event));
        out.short_section(
            "Observed events that it may mean:",
            similar,
            LISTED_EVENTS,
            |out, name| out.line(name),
        );
    }

    /// Positions count among all of the area's observers, the global ones included.
    fn write_difference(&self, other: &EventScope, out: &mut Text) {
        let own_ineffective =
            other.ineffective.iter().filter(|ignored| !self.ineffective.contains(ignored));
        let own_ineffective: Vec<Ineffective> = own_ineffective.cloned().collect();
        let added =
            (1..).zip(&other.observers).filter(|(_, observer)| !self.all.contains(observer));
        let added: Vec<_> = added.collect();
        if added.is_empty() && own_ineffective.is_empty() {
            return;
        }
        out.line(format_args!("In {}, {} in all:", other.area, other.observers.len()));
        out.nested(|out| {
            added
                .into_iter()
                .for_each(|(position, observer)| write_observer(position, observer, out));
            out.ineffective(&own_ineffective);
        });
    }
}
