//! `performance_profile`: what may make a flow slow, as far as its source tells.

use std::cmp::Reverse;

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::records::di::HookKind;
use magesnap_format::records::file::Area;
use magesnap_format::records::indexer::INDEXERS;
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Paging, Text, counted};
use crate::graph::entries::{self, EntryType};
use crate::graph::tree::{Extent, Focus, Kind, Node, Tree};
use crate::graph::walk::{MAX_DEPTH, Walk};
use crate::references::Reference;
use crate::references::{Group, Groups};
use crate::tool::{InArea, Tool};
use crate::{Result, Shop, ToolError};

const MAX_CALLS: usize = 1500;
const DEFAULT_THRESHOLD: u32 = 10;
const REINDEX: &str = "catalog_reindex";

/// Each with the area that it usually runs in, and the class and method that start it.
#[rustfmt::skip]
const SUBSYSTEMS: [(&str, Area, &str, &str); 7] = [
    ("checkout_totals", Area::Frontend, r"Magento\Quote\Model\Quote", "collectTotals"),
    ("order_place", Area::WebapiRest, r"Magento\Quote\Api\CartManagementInterface", "placeOrder"),
    ("product_save", Area::Adminhtml, r"Magento\Catalog\Api\ProductRepositoryInterface", "save"),
    ("cart_add", Area::Frontend, r"Magento\Checkout\Model\Cart", "addProduct"),
    ("cart_add", Area::Frontend, r"Magento\Checkout\Model\Cart", "save"),
    ("customer_login", Area::Frontend, r"Magento\Customer\Api\AccountManagementInterface", "authenticate"),
    ("customer_login", Area::Frontend, r"Magento\Customer\Model\Session", "setCustomerDataAsLoggedIn"),
];

/// Types, and how their methods start that go to the database.
const STORAGE: [(&str, &[&str]); 5] = [
    (r"Magento\Framework\Model\AbstractModel", &["load", "save", "delete"]),
    (r"Magento\Framework\Model\ResourceModel\AbstractResource", &["load", "save", "delete"]),
    (r"Magento\Framework\EntityManager\EntityManager", &["load", "save", "delete"]),
    (r"Magento\Framework\Data\Collection\AbstractDb", &["load", "getSize", "getFirstItem"]),
    (
        r"Magento\Framework\DB\Adapter\AdapterInterface",
        &["fetch", "query", "insert", "update", "delete"],
    ),
];
const REPOSITORY_VERBS: [&str; 3] = ["get", "save", "delete"];
/// Their repositories read files, or what the application has loaded when it starts.
const IN_MEMORY: [&str; 2] = [r"Magento\Framework\View\", r"Magento\Store\"];

const LOOPS: Group = Group::new(0, "storage_in_loop", "Loads, saves and queries inside loops");
const PLUGINS: Group = Group::new(1, "plugins", "Methods with plugins, the most first");
const EVENTS: Group = Group::new(2, "observers", "Events with observers, the most first");
const COMPLEX: Group = Group::new(3, "complex", "Complex methods");

pub fn tool() -> Tool {
    let description = "Static hot spots of a flow: loads and saves in loops, plugins, observers, complex methods. Nothing is timed.";
    Tool::new("performance_profile", description, run)
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Args {
    /// checkout_totals, order_place, product_save, cart_add, customer_login, catalog_reindex, or anything that trace_flow takes.
    pub subsystem: String,
    /// The cyclomatic complexity from which a method is listed: 10 by default.
    pub threshold: Option<u32>,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Profile {
    #[serde(flatten)]
    spots: Groups,
    subsystem: String,
    area: Area,
    plugin_methods: usize,
    observers: usize,
    #[serde(flatten)]
    extent: Extent,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Profile> {
    let subsystem = args.subsystem.trim().to_owned();
    let tree = walk(shop, &subsystem, args.area.area)?.finish(
        MAX_CALLS,
        Focus::Calls,
        Paging::default(),
    )?;
    let (mut spots, mut loops) = (Vec::new(), HashSet::default());
    for (index, node) in tree.nodes.iter().enumerate() {
        let mut add = |group, weight: usize, usage: String, place: &Place| {
            let module =
                shop.snapshot.file(&place.file)?.and_then(|file| file.class.component.clone());
            spots.push((weight, group, Reference { module, ..Reference::at(place, usage) }));
            Ok::<_, ToolError>(())
        };
        let in_loop = if looping_call(&tree, index).is_some() { ", reached in a loop" } else { "" };
        let wired =
            tree.children(index).filter(|(_, it)| matches!(it.kind, Kind::Plugin | Kind::Observer));
        let wired = wired.map(|(_, it)| it).collect_vec();
        if node.kind == Kind::Event && !wired.is_empty() {
            add(
                EVENTS,
                wired.len(),
                format!("{}: {}{in_loop}", node.label(), counted(wired.len(), "observer")),
                &node.place,
            )?;
        } else if !wired.is_empty() {
            let around = wired.iter().filter(|it| it.hook == Some(HookKind::Around)).count();
            let around = if around > 0 { format!(", {around} around") } else { String::new() };
            add(
                PLUGINS,
                wired.len(),
                format!("{}: {}{around}{in_loop}", node.label(), wired.len()),
                &node.place,
            )?;
        }
        if node.complexity >= args.threshold.unwrap_or(DEFAULT_THRESHOLD).max(1) {
            add(
                COMPLEX,
                node.complexity as usize,
                format!("{}: {}", node.label(), node.complexity),
                &node.place,
            )?;
        }
        // One finding for each call in a loop: the first storage that it leads to.
        if let Some((usage, place, distance)) = storage_in_loop(shop, &tree, index)?
            && loops.insert(tree.path_from(index).nth(distance))
        {
            add(LOOPS, usize::MAX - distance, usage, place)?;
        }
    }
    spots.sort_by_key(|(weight, ..)| Reverse(*weight));
    let spots = spots.into_iter().map(|(_, group, reference)| (group, reference)).collect();
    let count = |kind| tree.nodes.iter().filter(|node| node.kind == kind).count();
    Ok(Profile {
        spots: Groups::new(shop, spots, args.paging)?,
        subsystem,
        area: tree.area,
        plugin_methods: count(Kind::Plugin),
        observers: count(Kind::Observer),
        extent: tree.extent,
    })
}

fn walk<'a>(shop: &'a Shop<'a>, subsystem: &str, area: Option<Area>) -> Result<Walk<'a>> {
    let mut starts = Vec::new();
    for (_, area, class, method) in SUBSYSTEMS.into_iter().filter(|(name, ..)| *name == subsystem) {
        starts.extend(
            shop.types
                .entry(class)?
                .map(|it| (area, it.name, method, Place::new(it.file, it.line))),
        );
    }
    if subsystem == REINDEX {
        let indexers =
            shop.snapshot.scan(&INDEXERS, "catalog")?.into_iter().sorted_by_key(|it| it.position);
        starts.extend(
            indexers.filter_map(|it| Some((Area::Global, it.class?, "executeFull", it.place))),
        );
    }
    if let Some((usual, ..)) = starts.first() {
        let mut walk = Walk::new(shop, area.unwrap_or(*usual), MAX_DEPTH);
        starts
            .iter()
            .try_for_each(|(_, class, method, place)| walk.start_at(class, method, Some(place)))?;
        return Ok(walk);
    }
    let names = SUBSYSTEMS.iter().map(|(name, ..)| *name).chain([REINDEX]).dedup().collect_vec();
    let entries =
        entries::find(shop, subsystem, EntryType::Auto, area).map_err(|error| match error {
            ToolError::Unknown { .. } if names.contains(&subsystem) => ToolError::invalid(format!(
                "The shop lacks the classes that {subsystem} starts from. Pass an entry point."
            )),
            ToolError::Unknown { name, near, .. } => {
                let near = names.iter().map(|&it| it.to_owned()).chain(near).collect();
                ToolError::Unknown { kind: "subsystem or entry point", name, near }
            }
            other => other,
        })?;
    let mut walk = Walk::new(shop, area.unwrap_or(entries[0].area), MAX_DEPTH);
    entries.iter().try_for_each(|entry| entry.start(shop, &mut walk))?;
    Ok(walk)
}

/// The nearest call at or above a node that stands in a loop, and how far up it is. A loop over the
/// members of a pool runs each once, and a consumer runs in another process.
fn looping_call(tree: &Tree, index: usize) -> Option<(usize, &Node)> {
    let path = tree.path_from(index).map(|index| &tree.nodes[index]);
    path.take_while(|it| it.kind != Kind::Consumer)
        .find_position(|it| it.in_loop && it.kind != Kind::Member)
}

/// Only the outermost counts: a repository's `save` stands for the queries inside it.
fn storage_in_loop<'t>(
    shop: &Shop<'_>,
    tree: &'t Tree,
    index: usize,
) -> Result<Option<(String, &'t Place, usize)>> {
    let node = &tree.nodes[index];
    let Some(((distance, looping), place)) = looping_call(tree, index).zip(node.called_at.as_ref())
    else {
        return Ok(None);
    };
    for (step, above) in tree.path_from(index).take(distance + 1).enumerate() {
        if is_storage(shop, &tree.nodes[above])? != (step == 0) {
            return Ok(None);
        }
    }
    let usage = match &looping.called_at {
        Some(at) if distance > 0 => {
            format!("{}, by way of {} in the loop at {at}", node.label(), looping.label())
        }
        _ => node.label(),
    };
    Ok(Some((usage, place, distance)))
}

fn is_storage(shop: &Shop<'_>, node: &Node) -> Result<bool> {
    let Some((class, method)) = node.class.as_ref().zip(node.method.as_ref()) else {
        return Ok(false);
    };
    let has_verb = |verbs: &[&str]| verbs.iter().any(|verb| method.starts_with(verb));
    if class.trim_end_matches("Interface").ends_with("Repository") {
        return Ok(has_verb(&REPOSITORY_VERBS) && !IN_MEMORY.iter().any(|it| class.starts_with(it)));
    }
    for (storage, _) in STORAGE.iter().filter(|(_, verbs)| has_verb(verbs)) {
        if shop.types.is_a(class, storage)? {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Answer for Profile {
    fn render(&self, out: &mut Text) {
        let Self { subsystem, area, extent, .. } = self;
        let (plugins, observers) =
            (counted(self.plugin_methods, "plugin method"), counted(self.observers, "observer"));
        out.line(format_args!(
            "{subsystem} ({area}) meets {plugins} and {observers} in {}. This is read from the source: \
             nothing was timed, and a cache or a condition may spare any of it.",
            counted(extent.calls_followed, "call")
        ));
        extent.write(out);
        if self.spots.is_empty() {
            out.line(
                "It has no load or save in a loop, no plugin, no observer and no complex method.",
            );
        }
        self.spots.render(out);
    }
}
