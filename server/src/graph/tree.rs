//! What a walk found, as a tree in the order in which things run.

use magesnap_format::records::di::HookKind;
use magesnap_format::records::file::Area;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use serde::Serialize;

use super::methods;
use crate::answer::{Diagram, Page, Paging};

const DEFAULT_LIMIT: usize = 200;
const DIAGRAM_NODES: usize = 60;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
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

#[derive(Debug, Clone, Default, Serialize)]
pub struct Node {
    pub kind: Kind,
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
    #[serde(rename = "type")]
    pub hook: Option<HookKind>,
    /// The method's definition, or else the call.
    #[serde(flatten)]
    pub place: Place,
    /// The call, or the line of XML that makes it run.
    pub called_at: Option<Place>,
    pub conditional: bool,
    pub in_loop: bool,
    pub in_catch: bool,
    /// What it runs stands at another node for the same method.
    pub repeated: bool,
    pub note: Option<String>,
    /// The areas that have another class, other plugins or other observers here.
    pub differs_in: Vec<Area>,
    pub losers: Vec<Loser>,
    /// Known once its body has been read.
    #[serde(skip)]
    pub complexity: u32,
    #[serde(skip)]
    pub parent: Option<usize>,
    /// Sorts it among its siblings.
    #[serde(skip)]
    pub(super) turn: usize,
    /// How many calls lie between it and the start.
    #[serde(skip)]
    pub(super) hops: u32,
    /// How far off the main path it lies.
    #[serde(skip)]
    pub(super) cost: u32,
    /// Its method belongs to the framework or to another library.
    #[serde(skip)]
    pub(super) is_library: bool,
    /// It only reads or writes a field, so it is of interest only for what it runs.
    #[serde(skip)]
    pub(super) is_accessor: bool,
    /// It is shown for its own sake, and not only as the way to something else.
    #[serde(skip)]
    pub(super) is_goal: bool,
}

impl Node {
    pub fn label(&self) -> String {
        let name = self.name.as_deref().unwrap_or_default();
        let method =
            methods::label(self.class.as_deref(), self.method.as_deref().unwrap_or_default());
        match self.kind {
            Kind::Call | Kind::Member => method,
            Kind::Unresolved => format!("?->{method}"),
            Kind::Plugin => format!("plugin {name}: {method}"),
            Kind::Event => format!("event {name}"),
            Kind::Observer => {
                format!("observer {}", self.class.as_deref().map_or(name, short_name))
            }
            Kind::Topic => format!("topic {name}"),
            Kind::Consumer => format!("consumer {name}: {method}"),
        }
    }
}

/// What a tree is kept for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    /// Every call but plain accessors.
    Calls,
    /// The first calls, and the ways to plugins, events, pools and queues.
    Wiring,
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

#[derive(Serialize)]
pub struct Tree {
    #[serde(flatten)]
    pub(super) page: Page<Node>,
    pub area: Area,
    #[serde(flatten)]
    pub extent: Extent,
    /// In the order in which they run, each after its parent.
    #[serde(skip)]
    pub nodes: Vec<Node>,
    /// Whether a part of the list was asked for, in place of an outline of the whole.
    #[serde(skip)]
    pub(super) is_paged: bool,
}

impl Tree {
    /// `nodes` come in the order in which they were found, each after its parent.
    pub(super) fn new(
        mut nodes: Vec<Node>,
        area: Area,
        extent: Extent,
        focus: Focus,
        paging: Paging,
    ) -> Self {
        let mut children = vec![Vec::new(); nodes.len()];
        let mut roots = Vec::new();
        for index in (0..nodes.len()).rev() {
            let node = &nodes[index];
            let has_plugins =
                children[index].iter().any(|it: &usize| nodes[*it].kind == Kind::Plugin);
            let is_telling = !node.is_accessor || !children[index].is_empty();
            let is_first =
                node.hops == 1 && node.parent.is_some_and(|it| nodes[it].kind != Kind::Plugin);
            let is_goal = match (focus, node.kind) {
                (Focus::Calls, _) => is_telling,
                _ if node.hops == 0 => true,
                (Focus::Wiring, Kind::Plugin | Kind::Observer | Kind::Unresolved) => false,
                (Focus::Wiring, Kind::Call) => {
                    has_plugins || (is_first && is_telling && !node.is_library)
                }
                (Focus::Wiring, _) => !node.repeated,
            };
            let is_wired = matches!(node.kind, Kind::Plugin | Kind::Observer);
            if is_goal || is_wired || !children[index].is_empty() {
                node.parent.map_or(&mut roots, |parent| &mut children[parent]).push(index);
            }
            nodes[index].is_goal = is_goal;
        }

        let mut ordered: Vec<Node> = Vec::new();
        let mut pending = Vec::from_iter(roots.into_iter().map(|index| (index, None)));
        while let Some((index, parent)) = pending.pop() {
            let mut below = std::mem::take(&mut children[index]);
            below.sort_by_key(|child| std::cmp::Reverse((nodes[*child].turn, *child)));
            pending.extend(below.into_iter().map(|child| (child, Some(ordered.len()))));
            let depth = parent.map_or(0, |parent: usize| ordered[parent].depth + 1);
            ordered.push(Node { parent, depth, ..std::mem::take(&mut nodes[index]) });
        }
        let page = paging.page(&ordered, DEFAULT_LIMIT);
        let page = Page {
            results: page.results.into_iter().cloned().collect(),
            total: page.total,
            offset: page.offset,
        };
        let is_paged = paging.offset.is_some() || paging.limit.is_some();
        Self { page, area, extent, nodes: ordered, is_paged }
    }

    /// A node, and all above it.
    pub fn path_from(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |index| self.nodes[*index].parent)
    }

    pub fn children(&self, index: usize) -> impl Iterator<Item = (usize, &Node)> {
        let after = self.nodes.iter().enumerate().skip(index + 1);
        let below = after.take_while(move |(_, node)| node.depth > self.nodes[index].depth);
        below.filter(move |(_, node)| node.parent == Some(index))
    }

    /// Picks the nodes nearest to the main path, with all above them, until `room` is spent.
    pub(super) fn select(&self, mut room: usize, size: impl Fn(usize) -> usize) -> Vec<bool> {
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

    /// `start` is the label of a box above the roots.
    pub fn diagram(&self, start: Option<&str>) -> Diagram {
        // Equal labels are one box, so those of classes keep some of the namespace.
        let label = |node: &Node| match node.class.as_deref().and_then(|it| it.split('\\').nth(1)) {
            Some(module) => format!("{} ({module})", node.label()),
            None => node.label(),
        };
        let (is_shown, mut diagram) = (self.select(DIAGRAM_NODES, |_| 1), Diagram::default());
        for (index, node) in self.nodes.iter().enumerate() {
            let is_wired = matches!(node.kind, Kind::Plugin | Kind::Observer);
            if !(is_shown[index] || is_wired && node.parent.is_some_and(|parent| is_shown[parent]))
            {
                continue;
            }
            let above = node.parent.map(|parent| label(&self.nodes[parent]));
            match above.as_deref().or(start) {
                Some(above) => {
                    diagram.edge(above, &label(node), node.hook.map_or("", HookKind::as_str))
                }
                None => _ = diagram.node(&label(node)),
            }
        }
        diagram
    }
}
