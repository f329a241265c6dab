//! The places in a tree that may be slow: storage in loops, plugins, observers and complex methods.

use std::cmp::Reverse;

use foldhash::HashSet;
use magesnap_format::records::di::HookKind;

use crate::answer::{Group, Reference, counted, labels};
use magesnap_analysis::graph::storage::Loop;
use magesnap_analysis::graph::tree::{NodeKind, Tree};
use magesnap_analysis::{Result, Shop};

const LOOPS: Group =
    Group::new(0, "storage_in_loop", "Loads, saves and queries inside loops").listing(25);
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
pub fn find(shop: &Shop<'_>, tree: &Tree, threshold: u32) -> Result<Vec<(Group, Reference)>> {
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

fn storage_in(shop: &Shop<'_>, tree: &Tree, index: usize, looping: &Loop) -> Result<Option<Spot>> {
    let (node, repeated) = (&tree.nodes[index], &tree.nodes[looping.index]);
    let Some(place) = &node.called_at else { return Ok(None) };
    if !looping.starts_storage_at(shop, tree, index)? {
        return Ok(None);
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
