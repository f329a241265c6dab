//! What a walk found, as a tree in the order in which things run.

use std::cmp::Reverse;

use magesnap_format::records::di::HookKind;
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use serde::Serialize;

use super::named::Running;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeKind {
    #[default]
    Call,
    /// A call on each member of a list: a DI pool, the totals collectors or the carriers.
    Member,
    /// A call whose receiver is not known.
    Unresolved,
    Plugin,
    Event,
    Observer,
    Topic,
    Consumer,
}

impl NodeKind {
    /// Whether the configuration hangs it on its parent, which does not call it.
    pub fn is_wired(self) -> bool {
        matches!(self, Self::Plugin | Self::Observer)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Node {
    pub kind: NodeKind,
    /// Its level in the tree, from 0.
    pub depth: usize,
    /// The name that the configuration gives it. A call has none.
    pub name: Option<String>,
    /// The class of the object that it runs on.
    pub class: Option<String>,
    pub method: Option<String>,
    /// The virtual type that the object is built as.
    pub virtual_type: Option<String>,
    /// The class that declares the method, if that is another.
    pub declared_in: Option<String>,
    pub hook: Option<HookKind>,
    /// The method's definition, or else the call.
    pub place: Place,
    /// The call, or the line of XML that makes it run.
    pub called_at: Option<Place>,
    pub conditional: bool,
    pub in_loop: bool,
    pub in_catch: bool,
    /// What it runs stands at another node for the same method.
    pub repeated: bool,
    pub note: Option<Note>,
    /// The areas that have another class, other plugins or other observers here.
    pub differs_in: Vec<Area>,
    pub ineffective: Vec<Ineffective>,
    /// Known once its body has been read.
    pub complexity: u32,
    pub parent: Option<usize>,
    /// Sorts it among its siblings.
    pub(super) turn: usize,
    /// How many calls lie between it and the start.
    pub hops: u32,
    /// How far off the main path it lies.
    pub(super) cost: u32,
    /// Its method belongs to the framework or to another library.
    pub is_library: bool,
    /// It only reads or writes a field, or is routine, so it is of interest only for what it runs.
    pub is_accessor: bool,
    /// It is shown for its own sake, and not only as the way to something else.
    pub is_goal: bool,
}

/// What there is to know of a node beside its name.
#[derive(Debug, Clone, PartialEq)]
pub enum Note {
    /// Its position in the list, from 1, and the length of that.
    Member(List, usize, usize),
    ModuleOff,
    NoSuchMethod,
    /// By the `around` plugin of that name, which does not call `$proceed`.
    Replaced(String),
    /// An observer that only this area has.
    OnlyIn(Area),
    Asynchronous,
    NoConsumer,
}

/// Why a call goes to several objects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum List {
    Pool,
    Totals,
    Carriers,
    /// Only one of these runs, and nothing tells which.
    Implementations,
}

/// What a tree is kept for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    /// Every call but plain accessors and routine ones.
    Calls,
    /// The first calls, and the ways to plugins, events, pools and queues.
    Wiring,
}

impl Focus {
    /// Whether a node with these kept `children` is shown for its own sake.
    fn wants(self, nodes: &[Node], index: usize, children: &[usize]) -> bool {
        let node = &nodes[index];
        let matters = !node.is_accessor || !children.is_empty();
        match node.kind {
            _ if self == Self::Calls => matters,
            _ if node.hops == 0 => true,
            NodeKind::Plugin | NodeKind::Observer | NodeKind::Unresolved => false,
            NodeKind::Call => {
                let has_plugins = children.iter().any(|it| nodes[*it].kind == NodeKind::Plugin);
                let is_first = node.hops == 1
                    && node.parent.is_some_and(|it| nodes[it].kind != NodeKind::Plugin);
                has_plugins || (is_first && matters && !node.is_library)
            }
            NodeKind::Member | NodeKind::Event | NodeKind::Topic | NodeKind::Consumer => {
                !node.repeated
            }
        }
    }
}

/// How far a walk got.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Extent {
    pub max_depth: u32,
    pub calls_followed: usize,
    /// The calls and bodies that were still waiting when the walk reached its bound.
    pub calls_left: usize,
    /// The methods at the greatest depth, whose bodies were not read.
    pub methods_at_max_depth: usize,
}

pub struct Tree {
    pub area: Area,
    pub extent: Extent,
    /// In the order in which they run, each after its parent.
    pub nodes: Vec<Node>,
    /// Every method that the walk came to, kept as a node or not, the nearest first.
    pub entered: Vec<Running>,
}

impl Tree {
    /// `nodes` come in the order in which they were found, each after its parent.
    pub(super) fn new(
        mut nodes: Vec<Node>,
        entered: Vec<Running>,
        area: Area,
        extent: Extent,
        focus: Focus,
    ) -> Self {
        Self { area, extent, entered, nodes: Branches::kept(&mut nodes, focus).flatten(nodes) }
    }

    /// A node, and all above it.
    pub fn path_from(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |index| self.nodes[*index].parent)
    }

    /// The plugins or the observers of a node, with their positions.
    pub fn wired(&self, index: usize) -> Vec<(usize, &Node)> {
        let after = self.nodes.iter().enumerate().skip(index + 1);
        let below = after.take_while(|(_, node)| node.depth > self.nodes[index].depth);
        below.filter(|(_, node)| node.parent == Some(index) && node.kind.is_wired()).collect()
    }

    /// Picks the nodes nearest to the main path, with all above them, until `room` is spent.
    pub fn select(&self, mut room: usize, size: impl Fn(usize) -> usize) -> Vec<bool> {
        let mut goals = Vec::from_iter((0..self.nodes.len()).filter(|it| self.nodes[*it].is_goal));
        goals.sort_by_key(|index| self.nodes[*index].cost);
        let mut is_shown = vec![false; self.nodes.len()];
        for goal in goals {
            let new = Vec::from_iter(self.path_from(goal).take_while(|index| !is_shown[*index]));
            let Some(left) = room.checked_sub(new.iter().map(|index| size(*index)).sum()) else {
                break;
            };
            new.into_iter().for_each(|index| is_shown[index] = true);
            room = left;
        }
        is_shown
    }
}

/// The nodes that are kept, as positions in the order in which they were found.
struct Branches {
    /// The last first.
    roots: Vec<usize>,
    children: Vec<Vec<usize>>,
}

impl Branches {
    /// Marks the goals. Keeps those, the plugins and observers, and the ways to any of them.
    fn kept(nodes: &mut [Node], focus: Focus) -> Self {
        let (mut roots, mut children) = (Vec::new(), vec![Vec::new(); nodes.len()]);
        // Going backwards settles every child before its parent.
        for index in (0..nodes.len()).rev() {
            nodes[index].is_goal = focus.wants(nodes, index, &children[index]);
            let node = &nodes[index];
            if node.is_goal || node.kind.is_wired() || !children[index].is_empty() {
                node.parent.map_or(&mut roots, |parent| &mut children[parent]).push(index);
            }
        }
        Self { roots, children }
    }

    /// The kept nodes in the order in which they run, with their new parents and depths.
    fn flatten(mut self, mut nodes: Vec<Node>) -> Vec<Node> {
        let mut ordered: Vec<Node> = Vec::new();
        let mut pending = Vec::from_iter(self.roots.into_iter().map(|index| (index, None)));
        while let Some((index, parent)) = pending.pop() {
            let below = &mut self.children[index];
            below.sort_by_key(|child| Reverse((nodes[*child].turn, *child)));
            pending.extend(below.iter().map(|child| (*child, Some(ordered.len()))));
            let depth = parent.map_or(0, |parent: usize| ordered[parent].depth + 1);
            ordered.push(Node { parent, depth, ..std::mem::take(&mut nodes[index]) });
        }
        ordered
    }
}
