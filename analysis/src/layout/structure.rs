//! Builds the tree from a schedule. Mirrors `View\Layout\GeneratorPool::buildStructure`.

use foldhash::HashMap;
use indexmap::IndexMap;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;

use super::schedule::Schedule;
use super::siblings::Siblings;
use super::{MAX_DEPTH, NodeId, PageFiles, PlacedInstruction, Remark, Side};
use crate::Result;

const BROKEN_STRUCTURE: &str = "layout-cycle";
pub const DUPLICATE_ALIAS: &str = "duplicate-alias";

pub struct Tree<'a> {
    /// By name. Those that the page loses are still here, with the reason.
    pub nodes: IndexMap<String, Node<'a>>,
    /// The instructions for names that the page does not declare.
    pub undeclared: Vec<PlacedInstruction<'a>>,
    /// The instructions that later ones have undone, by the name of their element.
    pub ineffective: HashMap<String, Vec<Ineffective>>,
    pub warnings: Vec<Finding>,
    siblings: Siblings,
}

pub struct Node<'a> {
    pub declaration: PlacedInstruction<'a>,
    pub declared_in: Option<String>,
    /// The declaration and the references, in order.
    pub steps: Vec<PlacedInstruction<'a>>,
    pub moved: Option<PlacedInstruction<'a>>,
    pub removed: Option<PlacedInstruction<'a>>,
    pub parent: Option<NodeId>,
    /// The name by which its parent knows it.
    pub alias: String,
    pub children: Vec<NodeId>,
    /// Why it has no parent although it asks for one.
    pub detached: Option<Remark>,
    /// Magento drops an element whose declared parent is missing, unless a move rescues it.
    lacks_parent: bool,
}

impl<'a> Tree<'a> {
    pub fn build(page: &'a PageFiles) -> Result<Self> {
        let Schedule { declarations, mut steps, mut moves, mut removals, ineffective, .. } =
            Schedule::read(page)?;
        let nodes = declarations.into_iter().map(|(name, declaration)| {
            let node = Node {
                declaration: declaration.step,
                declared_in: declaration.parent,
                steps: steps.swap_remove(&name).unwrap_or_default(),
                moved: moves.swap_remove(&name),
                removed: removals.swap_remove(&name),
                parent: None,
                alias: name.clone(),
                children: Vec::new(),
                detached: None,
                lacks_parent: false,
            };
            (name, node)
        });
        let nodes: IndexMap<_, _> = nodes.collect();
        let undeclared = steps.into_values().flatten().chain(moves.into_values());
        let mut undeclared: Vec<_> = undeclared.chain(removals.into_values()).collect();
        undeclared.sort_by_key(|step| (&step.file.path, step.instruction.line));
        let siblings = Siblings::new(nodes.len());
        let mut tree = Self { nodes, undeclared, ineffective, warnings: Vec::new(), siblings };

        let order = tree.after_their_needs(0..tree.nodes.len(), |node| node.declared_in.as_deref());
        order.iter().try_for_each(|&id| tree.attach(id))?;
        let sorted =
            order.iter().copied().filter(|&id| tree.nodes[id].declared_sibling().is_some());
        for id in tree.after_their_needs(sorted, |node| Some(node.declared_sibling()?.0)) {
            tree.reorder(id, tree.nodes[id].declared_sibling());
        }
        order.iter().try_for_each(|&id| tree.apply_move(id))?;
        for id in order {
            tree.nodes[id].children = tree.siblings.children(id).collect();
        }
        let too_deep = tree.walk().find(|(_, depth)| *depth > MAX_DEPTH);
        too_deep.map_or(Ok(()), |(id, _)| Err(tree.nodes[id].declaration.too_deep()))?;
        Ok(tree)
    }

    pub fn name(&self, id: NodeId) -> &str {
        self.nodes.get_index(id).map_or("", |(name, _)| name)
    }

    /// The node itself, and then those above it.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| self.nodes[id].parent)
    }

    /// The node, itself or one above it, whose removal or missing parent takes it off the page.
    pub fn lost_with(&self, id: NodeId) -> Option<NodeId> {
        self.ancestry(id).find(|&id| self.nodes[id].is_lost())
    }

    /// Every node in the order of the page, with its depth.
    pub fn walk(&self) -> impl Iterator<Item = (NodeId, usize)> {
        let roots = (0..self.nodes.len()).rev().filter(|&id| self.nodes[id].parent.is_none());
        let mut pending: Vec<_> = roots.map(|id| (id, 0)).collect();
        std::iter::from_fn(move || {
            let (id, depth) = pending.pop()?;
            pending.extend(self.nodes[id].children.iter().rev().map(|&child| (child, depth + 1)));
            Some((id, depth))
        })
    }

    /// `ids` in order, but each after the one of them that it `needs`, as Magento's recursion goes.
    fn after_their_needs(
        &self,
        ids: impl Iterator<Item = NodeId>,
        needs: impl for<'n> Fn(&'n Node<'a>) -> Option<&'n str>,
    ) -> Vec<NodeId> {
        let ids: Vec<NodeId> = ids.collect();
        let mut is_waiting = vec![false; self.nodes.len()];
        ids.iter().for_each(|&id| is_waiting[id] = true);
        let mut order = Vec::with_capacity(ids.len());
        for id in ids {
            let (start, mut next) = (order.len(), Some(id));
            while let Some(id) = next.filter(|&id| is_waiting[id]) {
                is_waiting[id] = false;
                order.push(id);
                next = needs(&self.nodes[id]).and_then(|name| self.nodes.get_index_of(name));
            }
            order[start..].reverse();
        }
        order
    }

    fn attach(&mut self, id: NodeId) -> Result<()> {
        let step = self.nodes[id].declaration;
        let Some(name) = self.nodes[id].declared_in.clone() else { return Ok(()) };
        let alias = step.instruction.attribute("as").filter(|alias| !alias.is_empty());
        let alias = alias.unwrap_or(self.name(id)).to_owned();
        match self.nodes.get_index_of(&name) {
            None => {
                self.nodes[id].lacks_parent = true;
                self.detach(id, format!("its parent {name} is not on this page"), step);
            }
            Some(parent) if self.is_within(parent, id)? => self.refuse(id, parent, step),
            Some(parent) => self.append(id, parent, alias, step),
        }
        Ok(())
    }

    fn apply_move(&mut self, id: NodeId) -> Result<()> {
        let Some(step) = self.nodes[id].moved else { return Ok(()) };
        let name = step.instruction.attribute("destination").unwrap_or_default();
        let destination = self.nodes.get_index_of(name);
        if let Some(parent) = destination
            && self.is_within(parent, id)?
        {
            self.nodes[id].moved = None;
            self.refuse(id, parent, step);
            return Ok(());
        }
        let node = &self.nodes[id];
        let is_free =
            |alias: &&str| destination.is_none_or(|it| self.siblings.child(it, alias).is_none());
        let kept = node.parent.map(|_| node.alias.as_str()).filter(is_free);
        let alias = step.instruction.attribute("as").filter(|alias| !alias.is_empty()).or(kept);
        let alias = alias.map(str::to_owned);
        // Magento means to take the element from its parent here, but takes a child from it.
        if let Some(child) = alias.as_ref().and_then(|alias| self.siblings.child(id, alias)) {
            self.detach(child, "it has the alias of its parent, which is moved".to_owned(), step);
        }
        self.nodes[id].lacks_parent = false;
        self.detach(id, format!("it is moved to {name}, which is not on this page"), step);
        if let Some(parent) = destination {
            self.append(id, parent, alias.unwrap_or_else(|| self.name(id).to_owned()), step);
            self.reorder(id, step.sibling());
        }
        Ok(())
    }

    fn is_within(&self, inner: NodeId, outer: NodeId) -> Result<bool> {
        let mut above = self.ancestry(inner);
        let is_within = above.by_ref().take(MAX_DEPTH + 1).any(|id| id == outer);
        match above.next().filter(|_| !is_within) {
            Some(_) => Err(self.nodes[inner].declaration.too_deep()),
            None => Ok(is_within),
        }
    }

    fn append(&mut self, id: NodeId, parent: NodeId, alias: String, step: PlacedInstruction<'a>) {
        if self.siblings.child(parent, &alias).is_some() {
            let reason =
                format!("{} already has a child with the alias {alias}", self.name(parent));
            let message = format!("{reason}, so Magento throws on adding {}", self.name(id));
            self.warnings.push(Finding::warning(DUPLICATE_ALIAS, step.place(), message));
            return self.detach(id, reason, step);
        }
        self.siblings.append(id, parent, &alias);
        let node = &mut self.nodes[id];
        (node.parent, node.alias, node.detached) = (Some(parent), alias, None);
    }

    fn detach(&mut self, id: NodeId, reason: String, step: PlacedInstruction<'a>) {
        if let Some(parent) = self.nodes[id].parent.take() {
            self.siblings.remove(id, parent, &self.nodes[id].alias);
        }
        self.nodes[id].detached = Some(Remark { what: reason, place: step.place() });
    }

    fn refuse(&mut self, id: NodeId, parent: NodeId, step: PlacedInstruction<'a>) {
        let (name, parent) = (self.name(id), self.name(parent));
        let message = format!(
            "{name} cannot go into {parent}, which is itself or lies inside it; Magento fails on \
             this cycle, and the answer leaves the instruction out"
        );
        self.warnings.push(Finding::warning(BROKEN_STRUCTURE, step.place(), message));
    }

    /// Mirrors `View\Layout\Data\Structure::reorderChildElement`. A name that is no sibling's has
    /// no effect.
    fn reorder(&mut self, id: NodeId, wish: Option<(&str, Side)>) {
        let Some((parent, (sibling, side))) = self.nodes[id].parent.zip(wish) else { return };
        let siblings = &mut self.siblings;
        let (found, side) = if let Ok(offset) = sibling.trim().parse::<i32>() {
            let children = Vec::from_iter(siblings.children(parent));
            let current = children.iter().position(|&child| child == id).unwrap_or_default();
            let target =
                at_offset(offset.unsigned_abs() as usize, side, current, children.len() - 1);
            (Some(children[target]), if target > current { Side::After } else { Side::Before })
        } else {
            let found = siblings.child(parent, sibling).or_else(|| match (sibling, side) {
                ("-", Side::Before) => siblings.first(parent),
                ("-", Side::After) => siblings.last(parent),
                (name, _) => self.nodes.get_index_of(name),
            });
            (found.filter(|&found| self.nodes[found].parent == Some(parent)), side)
        };
        match (found.filter(|&found| found != id), side) {
            (Some(found), Side::Before) => siblings.put_before(id, found),
            (Some(found), Side::After) => siblings.put_after(id, found),
            (None, _) => {}
        }
    }
}

/// Where `Data\Structure::reorderChild` puts a child: `offset` from the start after, or from the
/// end before.
fn at_offset(offset: usize, side: Side, current: usize, last: usize) -> usize {
    if side == Side::After || offset == 0 {
        (offset - usize::from(offset > current)).min(last)
    } else {
        last.saturating_sub(offset - usize::from(offset > last - current))
    }
}

impl<'a> Node<'a> {
    /// Whether the page loses it, whatever happens to those above it.
    pub fn is_lost(&self) -> bool {
        self.removed.is_some() || self.lacks_parent
    }

    fn declared_sibling(&self) -> Option<(&'a str, Side)> {
        let sibling = self.declaration.sibling().filter(|(name, _)| !["", "0"].contains(name));
        sibling.filter(|_| self.declared_in.is_some())
    }
}
