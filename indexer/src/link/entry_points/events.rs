//! `events.xml`: the observers of each event in each area.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use magesnap_format::Result;
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::event::{EVENTS, Event, EventScope, Observer};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_format::rules::MISREAD_VALUE;
use magesnap_lookup::etc;

use super::Linker;
use crate::link::dom::{Merged, Node};

/// What the files of one scope say about an event, or those of two scopes together.
#[derive(Clone, Default)]
struct Declarations {
    observers: IndexMap<String, Declared>,
    ineffective: Vec<Ineffective>,
}

#[derive(Clone)]
struct Declared {
    observer: Observer,
    disabled_at: Option<Place>,
    /// Where `disabled="false"` stands.
    enabled_at: Option<Place>,
}

pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    let mut events: BTreeMap<String, BTreeMap<Area, Declarations>> = BTreeMap::new();
    for &area in Area::ALL {
        let merged = linker.merge(&etc::EVENTS, area)?;
        for (name, declarations) in read_scope(linker, &merged, area) {
            events.entry(name).or_default().insert(area, declarations);
        }
    }
    linker.out.count("observed_events", events.len());
    for (name, mut areas) in events {
        let global = areas.remove(&Area::Global).unwrap_or_default();
        let mut scopes = vec![outcome(Area::Global, global.clone())];
        for (area, own) in areas {
            scopes.push(outcome(area, lay_over(linker, global.clone(), own)));
        }
        let event = Event { name, scopes };
        enter_observers(linker, &event)?;
        linker.out.put(&EVENTS, &event.name, &event);
    }
    Ok(())
}

/// Mirrors `Event\Config\Converter`.
fn read_scope(
    linker: &mut Linker<'_>,
    merged: &Merged,
    area: Area,
) -> BTreeMap<String, Declarations> {
    let name_of = |event: &Node| event.attribute("name").unwrap_or_default().to_lowercase();
    let mut events: BTreeMap<String, Declarations> = BTreeMap::new();
    for event in merged.root.select("event") {
        let declarations = events.entry(name_of(event)).or_default();
        // The merge tells names apart by case and the converter does not, so one list is lost.
        for (_, lost) in std::mem::take(&mut declarations.observers) {
            let reason = format!("replaced by the <event> at {}", event.place());
            let message =
                format!("the observer `{}` never runs: it is {reason}", lost.observer.name);
            linker.report(Finding::warning("observer-lost", lost.observer.place.clone(), message));
            declarations.ineffective.push(as_ineffective(&lost.observer, reason));
        }
        for node in event.select("observer") {
            let declared = read_observer(linker, node, area);
            let subject = format!("the observer `{}`", declared.observer.name);
            declarations.ineffective.extend(linker.overridden(node, "instance", &subject));
            let name = declared.observer.name.clone();
            let earlier = declarations.observers.insert(name, declared);
            declarations
                .ineffective
                .extend(earlier.map(|it| as_ineffective(&it.observer, Ineffective::OVERRIDDEN)));
        }
    }
    for event in merged.switched_off("event") {
        let what =
            |node: &Node| node.class("instance").or(node.attribute("name")).map(str::to_owned);
        let ineffective =
            event.select("observer").filter_map(|node| Some(node.module_off(what(node)?)));
        events.entry(name_of(event)).or_default().ineffective.extend(ineffective);
    }
    events
}

fn read_observer(linker: &mut Linker<'_>, node: &Node, area: Area) -> Declared {
    let name = node.attribute("name").unwrap_or_default().to_owned();
    let switch = node.value("disabled");
    let at = |spelling: &str| switch.filter(|value| value.text == spelling).map(|it| it.place());
    if let Some(place) = at("1") {
        let message = format!("the observer `{name}` still runs: only disabled=\"true\" stops one");
        linker.report(Finding::warning(MISREAD_VALUE, place, message));
    }
    let place = node.place_of("instance");
    let observer = Observer { name, class: node.class("instance").map(str::to_owned), area, place };
    Declared { observer, disabled_at: at("true"), enabled_at: at("false") }
}

/// Mirrors `Config\Data\Scoped`. The converter drops `disabled="false"`, so an area can switch an
/// observer off but never on.
fn lay_over(linker: &mut Linker<'_>, mut global: Declarations, own: Declarations) -> Declarations {
    global.ineffective.extend(own.ineffective);
    for (name, later) in own.observers {
        let Some(earlier) = global.observers.get_mut(&name) else {
            global.observers.insert(name, later);
            continue;
        };
        if let Some((off, on)) = earlier.disabled_at.as_ref().zip(later.enabled_at) {
            let message = format!("the observer `{name}` stays off: an area cannot undo {off}");
            linker.report(Finding::warning(MISREAD_VALUE, on, message));
        }
        if later.observer.class.is_some() && later.observer.class != earlier.observer.class {
            let replaced = std::mem::replace(&mut earlier.observer, later.observer);
            global.ineffective.extend(
                replaced
                    .class
                    .is_some()
                    .then(|| as_ineffective(&replaced, Ineffective::OVERRIDDEN)),
            );
        }
        earlier.disabled_at = later.disabled_at.or(earlier.disabled_at.take());
    }
    global
}

fn outcome(area: Area, declarations: Declarations) -> EventScope {
    let mut scope =
        EventScope { area, observers: Vec::new(), ineffective: declarations.ineffective };
    for Declared { observer, disabled_at, .. } in declarations.observers.into_values() {
        match disabled_at {
            Some(place) => scope
                .ineffective
                .push(Ineffective { place, ..as_ineffective(&observer, Ineffective::DISABLED) }),
            None => scope.observers.push(observer),
        }
    }
    scope
}

fn as_ineffective(observer: &Observer, reason: impl Into<String>) -> Ineffective {
    Ineffective::new(
        observer.class.as_ref().unwrap_or(&observer.name),
        reason,
        observer.place.clone(),
    )
}

fn enter_observers(linker: &mut Linker<'_>, event: &Event) -> Result<()> {
    for scope in &event.scopes {
        for observer in scope.observers.iter().filter(|observer| observer.area == scope.area) {
            let place = observer.place.clone();
            match observer.class.clone() {
                Some(class) => linker.enter(EntryPoint {
                    kind: Subject::Event,
                    name: event.name.clone(),
                    area: scope.area,
                    class,
                    method: "execute".to_owned(),
                    place,
                })?,
                None if linker.references.is_whole_shop() => {
                    let message = format!(
                        "the observer `{}` has no instance, so dispatching `{}` fails",
                        observer.name, event.name
                    );
                    linker.report(Finding::error("missing-class", place, message));
                }
                None => {}
            }
        }
    }
    Ok(())
}
