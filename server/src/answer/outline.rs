//! A tree as an answer: as much of its main path as fits, and a count of the rest.

use std::fmt::Write;

use itertools::Itertools;
use magesnap_analysis::graph::tree::{Extent, Node, NodeKind, Tree};
use magesnap_format::records::di::HookKind;
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::php::short_name;
use serde::Serialize;

use super::{Diagram, Line, Page, Paging, Text, bracketed, clip, counted, in_area, json, labels};

const LEGEND: &str = "L<n>: the line of the call; ? conditional, * in a loop, ! in a catch.";
/// Kept free for the lines that say what was left out.
const CLOSING: usize = 220;
const LONGEST_LIST: usize = 500;
const DEFAULT_LIMIT: usize = 200;
const MAX_DRAWN_NODES: usize = 60;

#[derive(Serialize)]
pub struct Outline {
    #[serde(flatten)]
    page: Page<NodeRow>,
    area: Area,
    #[serde(flatten)]
    extent: Extent,
    #[serde(skip)]
    pub tree: Tree,
    /// Whether a part of the list was asked for, in place of an outline of the whole.
    #[serde(skip)]
    is_paged: bool,
}

/// A node with its note in words.
#[derive(Serialize)]
pub struct NodeRow {
    #[serde(flatten, with = "json")]
    pub node: Node,
    pub note: Option<String>,
}

json::objects! {
    Node {
        kind, depth, name, class, method, virtual_type, declared_in, hook as "type", ..place,
        called_at, conditional, in_loop, in_catch, repeated, differs_in, ineffective as "losers",
    }
}

impl From<Node> for NodeRow {
    fn from(node: Node) -> Self {
        Self { note: labels::note(&node), node }
    }
}

impl Outline {
    pub fn new(tree: Tree, paging: Paging) -> Self {
        let Page { total, results, offset } = paging.page(&tree.nodes, DEFAULT_LIMIT);
        let page =
            Page { total, results: results.into_iter().cloned().map_into().collect(), offset };
        Self { page, area: tree.area, extent: tree.extent, tree, is_paged: paging.is_given() }
    }

    /// The main path, with the plugins and observers along it. `start` labels a box above the roots.
    pub fn diagram(&self, start: Option<&str>) -> Diagram {
        // Equal labels are one box, so those of classes keep some of the namespace.
        let label = |node: &Node| {
            let module = node.class.as_deref().and_then(|class| class.split('\\').nth(1));
            labels::node(node) + &bracketed(module)
        };
        let (is_shown, mut diagram) =
            (self.tree.select(MAX_DRAWN_NODES, |_| 1), Diagram::default());
        for (index, node) in self.tree.nodes.iter().enumerate() {
            let is_on_shown = node.kind.is_wired() && node.parent.is_some_and(|it| is_shown[it]);
            if !is_shown[index] && !is_on_shown {
                continue;
            }
            let above = node.parent.map(|parent| label(&self.tree.nodes[parent]));
            let hook = node.hook.map_or("", HookKind::as_str);
            match above.as_deref().or(start) {
                Some(above) => diagram.edge(above, &label(node), hook),
                None => _ = diagram.node(&label(node)),
            }
        }
        diagram
    }

    pub fn write(&self, out: &mut Text) {
        if self.tree.nodes.iter().any(|node| node.hops > 0) {
            out.hint(LEGEND);
        }
        if self.is_paged {
            let mut index = self.page.offset;
            return out.page(&self.page, |out, _| {
                self.write_node(index, |_| true, out);
                index += 1;
            });
        }
        out.briefly(|out| self.write_main_path(out));
    }

    fn write_main_path(&self, out: &mut Text) {
        let is_shown = self.fitting(out);
        let shown = (0..self.tree.nodes.len()).filter(|index| is_shown[*index]).collect_vec();
        shown.iter().for_each(|index| self.write_node(*index, |other| is_shown[other], out));

        let is_hidden = |(index, node): &(usize, &Node)| node.is_goal && !is_shown[*index];
        let hidden = self.tree.nodes.iter().enumerate().filter(is_hidden).count();
        if hidden > 0 {
            out.line(format_args!(
                "... {hidden} of {} steps, far from the main path, did not fit; offset=0 lists all.",
                self.tree.nodes.len()
            ));
        }
        write_extent(self.extent, out);
    }

    /// For each node, whether it gets a line in the room that is left.
    fn fitting(&self, out: &Text) -> Vec<bool> {
        let room = out.room();
        let size = |index, is_shown: &[bool]| {
            out.size_of(&self.line(index, |other| is_shown.get(other) == Some(&true)))
        };
        let all = self.tree.select(usize::MAX, |_| 0);
        let needed: usize = all.iter().positions(|it| *it).map(|index| size(index, &all)).sum();
        let closing = if self.tree.extent.calls_followed > 0 { CLOSING } else { 0 };
        if needed + closing <= room {
            return all;
        }
        // A line is longest when it has to name its plugins or observers, so that is assumed.
        self.tree.select(room.saturating_sub(CLOSING), |index| size(index, &[]))
    }

    pub fn scope(&self) -> String {
        in_area(self.tree.area)
    }

    fn write_node(&self, index: usize, is_shown: impl Fn(usize) -> bool, out: &mut Text) {
        out.write(self.line(index, is_shown));
        out.cite(&self.tree.nodes[index].place.file);
    }

    fn line(&self, index: usize, is_shown: impl Fn(usize) -> bool) -> Line {
        let node = &self.tree.nodes[index];
        let parent = node.parent.map(|parent| &self.tree.nodes[parent]);
        let is_in_parents_file = parent.is_some_and(|it| it.place.file == node.place.file);
        let mut line = " ".repeat(node.depth);
        if let Some(call) =
            node.called_at.as_ref().filter(|at| parent.is_some_and(|it| it.place.file == at.file))
        {
            let mark = match node {
                Node { in_catch: true, .. } => "!",
                Node { in_loop: true, .. } => "*",
                Node { conditional: true, .. } => "?",
                _ => "",
            };
            write!(line, "L{}{mark} ", call.line).ok();
        }
        match (&node.class, &node.method) {
            _ if node.kind != NodeKind::Call => line += &labels::node(node),
            (Some(class), Some(method)) if parent.is_none() => {
                _ = write!(line, "{class}::{method}")
            }
            (class, Some(method)) if parent.is_some_and(|it| it.class == *class) => line += method,
            _ => line += &labels::node(node),
        }
        let remarks = self.remarks(index, is_shown);
        if !remarks.is_empty() {
            write!(line, " [{}]", remarks.join("; ")).ok();
        }
        if is_in_parents_file || node.repeated {
            Line::new(line)
        } else {
            Line::new(line).at(&node.place)
        }
    }

    /// Plugins and observers are named on their parent's line, unless each has a line of its own.
    fn remarks(&self, index: usize, is_shown: impl Fn(usize) -> bool) -> Vec<String> {
        let node = &self.tree.nodes[index];
        let wired = self.tree.wired(index);
        let mut remarks = Vec::from_iter(labels::note(node));
        let is_new = |name: &&String| {
            node.parent.is_none_or(|it| self.tree.nodes[it].virtual_type.as_ref() != Some(*name))
        };
        remarks.extend(
            node.virtual_type.as_ref().filter(is_new).map(|it| format!("as {}", short_name(it))),
        );
        if !wired.iter().all(|(index, _)| is_shown(*index)) {
            let mut names = wired.iter().map(|(_, it)| match (it.hook, &it.name, &it.class) {
                (Some(hook), Some(name), _) => format!("{hook} {name}"),
                (.., Some(class)) => {
                    format!("{}{}", short_name(class), bracketed(labels::note(it)))
                }
                _ => labels::node(it),
            });
            let what = if node.kind == NodeKind::Event { "observers" } else { "plugins" };
            remarks.push(format!("{what}: {}", clip(&names.join(", "), LONGEST_LIST)));
        }
        let idle =
            node.ineffective.iter().filter(|ignored| ignored.reason != Ineffective::OVERRIDDEN);
        let idle = idle.map(|it| format!("{} ({})", short_name(&it.what), it.reason)).join(", ");
        remarks.extend(
            (!idle.is_empty()).then(|| format!("not running: {}", clip(&idle, LONGEST_LIST))),
        );
        if !node.differs_in.is_empty() {
            remarks.push(format!("differs in {}", node.differs_in.iter().join(", ")));
        }
        remarks.extend(node.repeated.then(|| "followed elsewhere".to_owned()));
        remarks
    }
}

pub fn write_extent(extent: Extent, out: &mut Text) {
    let Extent { max_depth, calls_followed, calls_left, methods_at_max_depth } = extent;
    if calls_left > 0 {
        let found = calls_followed + calls_left;
        out.line(format_args!(
            "The walk stopped after {calls_followed} of the {found} calls that it met."
        ));
    } else if methods_at_max_depth > 0 && max_depth > 0 {
        let methods = counted(methods_at_max_depth, "method");
        out.line(format_args!("The walk stopped at depth {max_depth}, in {methods}."));
    }
}
