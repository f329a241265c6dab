//! One step up or down from a method or an event, through preferences, plugins, events and queues.

use indexmap::IndexMap;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;

use super::wiring;
use crate::graph::entries::Entry;
use crate::graph::tree::{Focus, NodeKind};
use crate::graph::{Certainty, callers as sites, down, methods, queue};
use crate::references::{class_behind, definitions};
use crate::{IdKind, MemberName, Result, Shop, Symbol, events, words};

/// With more files that call a method's name, only the neighbours of its class are read.
const MAX_FILES: usize = 1500;
const ONE_STEP: down::Budget = down::Budget { depth: 1, calls: 500 };

/// What runs, or makes something run.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Callable {
    pub name: String,
    /// A method or an event. Nothing for a template, a URL or a job, where the way ends.
    pub symbol: Option<Symbol>,
    pub place: Place,
}

/// Each with the places of its calls.
pub type Calls = IndexMap<Callable, Vec<Place>>;

/// Nothing unless the symbol is a method or an event that the shop has.
pub fn callable(shop: &Shop<'_>, symbol: &Symbol) -> Result<Option<Callable>> {
    let (name, fallback) = match symbol {
        Symbol::Method(it) => (words::method(Some(&it.class), &it.name), None),
        Symbol::Id(IdKind::Event, name) => {
            (name.clone(), wiring::observers(shop, name)?.into_iter().find_map(|it| it.place))
        }
        _ => return Ok(None),
    };
    let place = definitions(shop, symbol)?.into_iter().next().or(fallback);
    Ok(place.map(|place| Callable { name, symbol: Some(symbol.clone()), place }))
}

/// Each place lies in the file of its caller.
pub fn callers(shop: &Shop<'_>, symbol: &Symbol) -> Result<Calls> {
    let mut found = Calls::new();
    let mut add = |caller: Callable, site: Place| found.entry(caller).or_default().push(site);
    let code = |class: Option<&str>, name: &str, site: &Place| -> Result<Callable> {
        let symbol = class.map(|class| Symbol::Method(MemberName::new(class, name)));
        let declared = symbol.map(|it| callable(shop, &it)).transpose()?.flatten();
        Ok(declared.filter(|it| it.place.file == site.file).unwrap_or_else(|| Callable {
            name: words::method(class, name),
            symbol: None,
            place: site.clone(),
        }))
    };
    match symbol {
        Symbol::Id(IdKind::Event, name) => {
            for it in shop.snapshot.dispatches_of(name)? {
                add(code(it.class.as_deref(), &it.method, &it.place)?, it.place);
            }
        }
        Symbol::Method(MemberName { class, name }) => {
            for entry in methods::entry_points_at(shop, class, name)? {
                let event = Symbol::Id(IdKind::Event, entry.name.to_lowercase());
                let (name, place) = (words::entry_point(&entry), entry.place.clone());
                let symbol = (entry.kind == Subject::Event).then_some(event);
                add(Callable { name, symbol, place }, entry.place);
                if entry.kind == Subject::Topic {
                    for it in queue::publications(shop, &entry.name)? {
                        add(code(it.class.as_deref(), &it.method, &it.place)?, it.place);
                    }
                }
            }
            for wrapped in methods::wrapped_by(shop, class, name)? {
                let (class, name) = wrapped.split_once("::").unwrap_or_default();
                let target = MemberName::new(&class_behind(shop, class, Area::Global)?, name);
                if let Some(target) = callable(shop, &Symbol::Method(target))? {
                    add(target.clone(), target.place);
                }
            }
            for it in sites::callers_of(shop, class, name, MAX_FILES)?.sites {
                if it.certainty < Certainty::Name && !it.module_off {
                    add(code(it.class.as_deref(), &it.method, &it.place)?, it.place);
                }
            }
        }
        _ => {}
    }
    Ok(found)
}

/// Each place lies in the file of `caller`.
pub fn callees(shop: &Shop<'_>, caller: &Callable) -> Result<Calls> {
    let method = |class: &str, name: &str| Symbol::Method(MemberName::new(class, name));
    let mut called = Vec::new();
    match &caller.symbol {
        Some(Symbol::Id(IdKind::Event, name)) => {
            let event = events::named(shop, name)?;
            for it in event.iter().flat_map(|event| events::observers(event, None)) {
                let built = shop.di().built(it.class.as_deref().unwrap_or_default(), it.area)?;
                called.push((method(&built.class, "execute"), None));
            }
        }
        Some(Symbol::Method(MemberName { class, name })) => {
            for it in wiring::plugin_calls(shop, class, Some(name), None)? {
                let (first, rest) = it.method.split_at_checked(1).unwrap_or(("", &it.method));
                let hook = format!("{}{}{rest}", it.kind, first.to_ascii_uppercase());
                called.push((method(it.built.as_ref().unwrap_or(&it.class), &hook), None));
            }
            let entry = Entry::calling(class, name, Area::Global, caller.place.clone());
            let nodes = down::walk(shop, &[entry], Area::Global, ONE_STEP, Focus::Calls)?.nodes;
            for node in nodes.into_iter().filter(|it| it.parent == Some(0)) {
                let symbol = match (node.kind, node.class, node.method, node.name) {
                    (NodeKind::Event, .., Some(event)) => Symbol::Id(IdKind::Event, event),
                    (NodeKind::Plugin, ..) => continue,
                    (_, Some(class), Some(name), _) => method(&class, &name),
                    _ => continue,
                };
                called.push((symbol, node.called_at.or(Some(node.place))));
            }
        }
        _ => {}
    }
    let mut found = Calls::new();
    for (symbol, site) in called {
        let Some(callee) = callable(shop, &symbol)? else { continue };
        let site = site.filter(|it| it.file == caller.place.file);
        found.entry(callee).or_default().push(site.unwrap_or_else(|| caller.place.clone()));
    }
    Ok(found)
}
