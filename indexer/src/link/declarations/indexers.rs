//! `indexer.xml` and `mview.xml`.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use magesnap_format::Result;
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::indexer::{INDEXERS, Indexer, Subscription, VIEWS, View};
use magesnap_format::records::place::Place;
use magesnap_lookup::etc;

use crate::link::Linker;
use crate::link::dom::Node;
use crate::link::schema::names;

const BROKEN_INDEXER: &str = "broken-indexer";

type Nodes<'a> = IndexMap<&'a str, &'a Node>;

/// Returns the views.
pub fn link(linker: &mut Linker<'_>) -> Result<Vec<View>> {
    let merged = linker.merge(&etc::INDEXER, Area::Global)?;
    linker.note_modules_off(Subject::Indexer, &merged, "indexer", "id");
    let nodes = merged.root.keyed("indexer", "id");
    let order = sorted(linker, &nodes);
    let mut indexers = Vec::new();
    for (&id, position) in order.iter().zip(1..) {
        let node = nodes[id];
        let those = |test: &dyn Fn(&str) -> bool| {
            order.iter().filter(|other| test(other)).map(|other| (*other).to_owned()).collect()
        };
        indexers.push(Indexer {
            id: id.to_owned(),
            title: node.child_text("title"),
            description: node.child_text("description"),
            class: node.class("class").map(str::to_owned),
            view_id: node.string("view_id"),
            shared_index: node.string("shared_index"),
            position,
            dependencies: those(&|other| dependencies(node).any(|(it, _)| it == other)),
            dependents: those(&|other| dependencies(nodes[other]).any(|(it, _)| it == id)),
            place: node.place_of("class"),
            ineffective: linker.overridden(node, "class", &format!("the indexer `{id}`")),
        });
    }
    for indexer in &indexers {
        enter(linker, &indexer.id, indexer.class.as_deref(), "executeFull", &indexer.place)?;
        linker.out.put(&INDEXERS, &indexer.id, indexer);
    }
    let merged = linker.merge(&etc::MVIEW, Area::Global)?;
    let views = merged.root.keyed("view", "id").into_iter();
    views.map(|(id, node)| link_view(linker, id, node, &indexers)).collect()
}

fn dependencies(indexer: &Node) -> impl Iterator<Item = (&str, &Node)> {
    indexer.select("dependencies/indexer").filter_map(|node| Some((node.attribute("id")?, node)))
}

/// Mirrors `Indexer\Config\Converter::sortByDependencies`, which swaps and so is not stable.
fn sorted<'a>(linker: &mut Linker<'_>, nodes: &Nodes<'a>) -> Vec<&'a str> {
    let mut order: Vec<_> = nodes.keys().map(|&id| (id, all_before(linker, nodes, id))).collect();
    for first in 0..order.len() {
        for second in first + 1..order.len() {
            if order[first].1.contains(order[second].0) {
                order.swap(first, second);
            }
        }
    }
    order.into_iter().map(|(id, _)| id).collect()
}

/// All that `id` depends on, directly or not.
fn all_before<'a>(linker: &mut Linker<'_>, nodes: &Nodes<'a>, id: &'a str) -> BTreeSet<&'a str> {
    let (mut pending, mut found) = (vec![id], BTreeSet::new());
    while let Some(current) = pending.pop() {
        for (next, node) in nodes.get(current).into_iter().flat_map(|&it| dependencies(it)) {
            let fault = match nodes.contains_key(next) {
                true if next == id => Some("which depends on it in turn"),
                false if linker.references.is_whole_shop() => Some("which is not declared"),
                _ => None,
            };
            if let Some(fault) = fault {
                let message = format!(
                    "the indexer `{current}` depends on `{next}`, {fault}, so no indexer can run"
                );
                linker.report(Finding::error(BROKEN_INDEXER, node.place(), message));
            }
            pending.extend(found.insert(next).then_some(next));
        }
    }
    found
}

/// Mirrors `Mview\Config\Converter`.
fn link_view(linker: &mut Linker<'_>, id: &str, node: &Node, indexers: &[Indexer]) -> Result<View> {
    let users = indexers.iter().filter(|indexer| indexer.view_id.as_deref() == Some(id));
    let subscription = |(table, node): (&str, &Node)| Subscription {
        table: table.to_owned(),
        column: node.string("entity_column").unwrap_or_default(),
        view_id: id.to_owned(),
        changelog: names::changelog(id),
        indexers: users.clone().map(|indexer| indexer.id.clone()).collect(),
        model: node.class("subscription_model").map(str::to_owned),
        place: node.place(),
    };
    let view = View {
        id: id.to_owned(),
        class: node.class("class").map(str::to_owned),
        group: node.string("group"),
        subscriptions: node
            .keyed("subscriptions/table", "name")
            .into_iter()
            .map(subscription)
            .collect(),
        place: node.place_of("class"),
    };
    let subject = format!("the view `{id}`");
    for Subscription { table, column, model, place, .. } in &view.subscriptions {
        match model {
            // It may read the column from any table.
            Some(model) => linker.check_class(model, place, &subject)?,
            None => linker.check_columns(table, [column.as_str()], place, &subject)?,
        }
    }
    // Without a subscription its changelog stays empty, and nothing calls the class.
    let class = view.class.as_deref().filter(|_| !view.subscriptions.is_empty());
    let name = users.clone().next().map_or(id, |indexer| &indexer.id);
    enter(linker, name, class, "execute", &view.place)?;
    linker.out.put(&VIEWS, id, &view);
    Ok(view)
}

fn enter(
    linker: &mut Linker<'_>,
    id: &str,
    class: Option<&str>,
    method: &str,
    place: &Place,
) -> Result<()> {
    let Some(class) = class else { return Ok(()) };
    linker.enter(EntryPoint {
        kind: Subject::Indexer,
        name: id.to_owned(),
        area: Area::Global,
        class: class.to_owned(),
        method: method.to_owned(),
        place: place.clone(),
    })
}
