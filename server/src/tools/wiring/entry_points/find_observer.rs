//! `find_observer`: what a dispatch of an event calls.

use itertools::Itertools;
use magesnap_format::records::dispatch::DISPATCHES;
use magesnap_format::records::entry_point::{ROLE, Subject};
use magesnap_format::records::event::{EVENTS, Event, EventScope, Observer};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::loser::Loser;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Text, clip, counted, in_area};
use crate::listing::Query;
use crate::tool::{InArea, Tool};
use crate::tools::wiring::handlers;
use magesnap_analysis::{Result, Shop, near};

const LISTED_EVENTS: usize = 40;

pub fn tool() -> Tool {
    let description =
        "An event's observers in firing order. For who dispatches it: find_event_flow.";
    Tool::new("find_observer", description, run).core()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// An event. A part of a name, or an observer's class, lists the events that fit.
    pub event_name: String,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Observers {
    #[serde(flatten)]
    page: Page<Observer>,
    event: String,
    area: Area,
    losers: Vec<Loser>,
    /// The other areas in which something else happens.
    areas: Vec<AreaObservers>,
    /// For a name that no `events.xml` has, the observed events that it may mean.
    similar: Option<Vec<String>>,
    /// Whether some code dispatches exactly that name.
    is_dispatched: bool,
    warnings: Vec<Finding>,
    #[serde(skip)]
    is_area_asked: bool,
    /// The results before paging.
    #[serde(skip)]
    all: Vec<Observer>,
}

#[derive(Serialize)]
struct AreaObservers {
    area: Area,
    observers: Vec<Observer>,
    losers: Vec<Loser>,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Observers> {
    let query = Query::new(&args.event_name, args.area.area);
    let area = query.area.unwrap_or(Area::Global);
    let event = shop.snapshot.event(&query.text)?;
    let scope = event.as_ref().and_then(|event| event.scope(area));
    let (all, losers) =
        scope.map(|it| (it.observers.clone(), it.losers.clone())).unwrap_or_default();
    Ok(Observers {
        page: args.paging.page(all.clone(), 200),
        event: clip(&query.text, 200).into_owned(),
        area,
        losers,
        areas: event.iter().flat_map(|event| other_areas(event, area)).collect(),
        similar: event.is_none().then(|| similar_events(shop, &query)).transpose()?,
        is_dispatched: shop.snapshot.get(&DISPATCHES, query.text.to_lowercase())?.is_some(),
        warnings: shop.snapshot.rejected_files(ROLE, &["events.xml"], query.area)?,
        is_area_asked: query.area.is_some(),
        all,
    })
}

fn other_areas(event: &Event, asked: Area) -> impl Iterator<Item = AreaObservers> {
    let others = event.scopes.iter().filter(move |it| it.area != asked && it.area != Area::Global);
    others.cloned().map(|EventScope { area, observers, losers }| AreaObservers {
        area,
        observers,
        losers,
    })
}

fn similar_events(shop: &Shop<'_>, query: &Query) -> Result<Vec<String>> {
    let names = shop.snapshot.keys(&EVENTS)?;
    let fitting =
        names.iter().filter(|name| query.fit(name).is_some()).map(|&name| name.to_owned());
    let mut similar: Vec<String> = fitting.collect();
    if similar.is_empty() {
        similar
            .extend(handlers::by_class(shop, Subject::Event, query)?.into_iter().map(|it| it.name));
        similar.extend(near::matches(&query.text, names));
    }
    Ok(similar.into_iter().unique().collect())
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
        out.losers(&self.losers);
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
    fn write_difference(&self, other: &AreaObservers, out: &mut Text) {
        let own_losers = other.losers.iter().filter(|loser| !self.losers.contains(loser));
        let own_losers: Vec<Loser> = own_losers.cloned().collect();
        let added =
            (1..).zip(&other.observers).filter(|(_, observer)| !self.all.contains(observer));
        let added: Vec<_> = added.collect();
        if added.is_empty() && own_losers.is_empty() {
            return;
        }
        out.line(format_args!("In {}, {} in all:", other.area, other.observers.len()));
        out.nested(|out| {
            added
                .into_iter()
                .for_each(|(position, observer)| write_observer(position, observer, out));
            out.losers(&own_losers);
        });
    }
}
