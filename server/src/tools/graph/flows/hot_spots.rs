//! The places in a tree that may be slow: storage in loops, plugins, observers and complex methods.

use std::cmp::Reverse;

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::records::di::HookKind;

use crate::answer::{Group, Reference, counted, labels};
use magesnap_analysis::graph::tree::{Node, NodeKind, Tree};
use magesnap_analysis::{Result, Shop};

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

struct Spot {
    group: Group,
    /// Orders it within its group, the greatest first.
    weight: usize,
    reference: Reference,
}

/// A method counts as complex from `threshold` on.
pub fn of(shop: &Shop<'_>, tree: &Tree, threshold: u32) -> Result<Vec<(Group, Reference)>> {
    let (mut spots, mut loops) = (Vec::new(), HashSet::default());
    for (index, node) in tree.nodes.iter().enumerate() {
        spots.extend(wired(shop, tree, index)?);
        if node.complexity >= threshold {
            let usage = format!("{}: {}", labels::node(node), node.complexity);
            let reference = Reference::located(shop, &node.place, None, usage)?;
            spots.push(Spot { group: COMPLEX, weight: node.complexity as usize, reference });
        }
        // One finding for each call in a loop: the first storage that it leads to.
        if let Some(looping) = Loop::above(tree, index)
            && let Some(spot) = storage_in(shop, tree, index, &looping)?
            && loops.insert(looping.index)
        {
            spots.push(spot);
        }
    }
    spots.sort_by_key(|spot| Reverse(spot.weight));
    Ok(spots.into_iter().map(|spot| (spot.group, spot.reference)).collect())
}

/// The plugins or the observers of a node, if it has any.
fn wired(shop: &Shop<'_>, tree: &Tree, index: usize) -> Result<Option<Spot>> {
    let (node, wired) = (&tree.nodes[index], tree.wired(index));
    let around = wired.iter().filter(|(_, it)| it.hook == Some(HookKind::Around)).count();
    let (group, amount) = match wired.len() {
        0 => return Ok(None),
        count if node.kind == NodeKind::Event => (EVENTS, counted(count, "observer")),
        count if around > 0 => (PLUGINS, format!("{count}, {around} around")),
        count => (PLUGINS, count.to_string()),
    };
    let in_loop = if Loop::above(tree, index).is_some() { ", reached in a loop" } else { "" };
    let usage = format!("{}: {amount}{in_loop}", labels::node(node));
    let reference = Reference::located(shop, &node.place, None, usage)?;
    Ok(Some(Spot { group, weight: wired.len(), reference }))
}

/// The nearest call at or above a node that stands in a loop.
struct Loop {
    index: usize,
    /// How far up it is.
    distance: usize,
}

impl Loop {
    /// A loop over the members of a pool runs each once, and a consumer runs in another process.
    fn above(tree: &Tree, index: usize) -> Option<Self> {
        let mut path =
            tree.path_from(index).take_while(|it| tree.nodes[*it].kind != NodeKind::Consumer);
        let repeats = |node: &Node| node.in_loop && node.kind != NodeKind::Member;
        let (distance, index) = path.find_position(|it| repeats(&tree.nodes[*it]))?;
        Some(Self { index, distance })
    }
}

/// Only the outermost counts: a repository's `save` stands for the queries inside it.
fn storage_in(shop: &Shop<'_>, tree: &Tree, index: usize, looping: &Loop) -> Result<Option<Spot>> {
    let (node, repeated) = (&tree.nodes[index], &tree.nodes[looping.index]);
    let Some(place) = &node.called_at else { return Ok(None) };
    if !is_storage(shop, node)? {
        return Ok(None);
    }
    for above in tree.path_from(index).skip(1).take(looping.distance) {
        if is_storage(shop, &tree.nodes[above])? {
            return Ok(None);
        }
    }
    let usage = match &repeated.called_at {
        Some(at) if looping.distance > 0 => {
            format!(
                "{}, by way of {} in the loop at {at}",
                labels::node(node),
                labels::node(repeated)
            )
        }
        _ => labels::node(node),
    };
    let reference = Reference::located(shop, place, None, usage)?;
    Ok(Some(Spot { group: LOOPS, weight: usize::MAX - looping.distance, reference }))
}

fn is_storage(shop: &Shop<'_>, node: &Node) -> Result<bool> {
    let Some((class, method)) = node.class.as_ref().zip(node.method.as_ref()) else {
        return Ok(false);
    };
    let has_verb = |verbs: &[&str]| verbs.iter().any(|verb| method.starts_with(verb));
    if class.trim_end_matches("Interface").ends_with("Repository") {
        return Ok(has_verb(&REPOSITORY_VERBS) && !IN_MEMORY.iter().any(|it| class.starts_with(it)));
    }
    let types = STORAGE.iter().filter(|(_, verbs)| has_verb(verbs)).map(|(name, _)| *name);
    Ok(shop.types.is_any(class, &types.collect_vec())?)
}
