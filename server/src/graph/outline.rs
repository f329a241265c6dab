//! A tree as text: as much of its main path as fits, and a count of the rest.

use std::fmt::Write;

use itertools::Itertools;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::php::short_name;

use super::tree::{Extent, Kind, Node, Tree};
use crate::answer::{Text, clip, counted, in_area};

const LEGEND: &str =
    "L<n> is the line of the call; ? marks a conditional one, * one in a loop, ! one in a catch.";
/// Kept free for the lines that say what was left out.
const CLOSING: usize = 330;
const LONGEST_LIST: usize = 500;

impl Tree {
    pub fn write(&self, out: &mut Text) {
        if self.nodes.iter().any(|node| node.hops > 0) {
            out.line(LEGEND);
        }
        if self.is_paged {
            let mut index = self.page.offset;
            return out.page(&self.page, |out, _| {
                self.write_node(index, |_| true, out);
                index += 1;
            });
        }
        let is_shown = self.fitting(out.room());
        let shown = (0..self.nodes.len()).filter(|index| is_shown[*index]).collect_vec();
        shown.iter().for_each(|index| self.write_node(*index, |other| is_shown[other], out));

        let is_hidden = |(index, node): &(usize, &Node)| node.is_goal && !is_shown[*index];
        let hidden = self.nodes.iter().enumerate().filter(is_hidden).count();
        if hidden > 0 {
            out.line(format_args!(
                "... {hidden} of {} steps, those furthest from the main path, did not fit. Run \
                 trace_call_chain on a method above, or pass offset=0 to page through all.",
                self.nodes.len()
            ));
        }
        self.extent.write(out);
    }

    /// For each node, whether it gets a line within `room` characters.
    fn fitting(&self, room: usize) -> Vec<bool> {
        let size = |index, is_shown: &[bool]| {
            self.line(index, |other| is_shown.get(other) == Some(&true)).chars().count() + 1
        };
        let all = self.select(usize::MAX, |_| 0);
        let needed: usize = all.iter().positions(|it| *it).map(|index| size(index, &all)).sum();
        let closing = if self.extent.calls_followed > 0 { CLOSING } else { 0 };
        if needed + closing <= room {
            return all;
        }
        // A line is longest when it has to name its plugins or observers, so that is assumed.
        self.select(room.saturating_sub(CLOSING), |index| size(index, &[]))
    }

    pub fn scope(&self) -> String {
        in_area(self.area)
    }

    fn write_node(&self, index: usize, is_shown: impl Fn(usize) -> bool, out: &mut Text) {
        out.line(self.line(index, is_shown));
        out.cite(&self.nodes[index].place.file);
    }

    fn line(&self, index: usize, is_shown: impl Fn(usize) -> bool) -> String {
        let node = &self.nodes[index];
        let parent = node.parent.map(|parent| &self.nodes[parent]);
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
            _ if node.kind != Kind::Call => line += &node.label(),
            (Some(class), Some(method)) if parent.is_none() => {
                _ = write!(line, "{class}::{method}")
            }
            (class, Some(method)) if parent.is_some_and(|it| it.class == *class) => line += method,
            _ => line += &node.label(),
        }
        let remarks = self.remarks(index, is_shown);
        if !remarks.is_empty() {
            write!(line, " [{}]", remarks.join("; ")).ok();
        }
        if !is_in_parents_file && !node.repeated {
            write!(line, " @ {}", node.place).ok();
        }
        line
    }

    /// Plugins and observers are named on their parent's line, unless each has a line of its own.
    fn remarks(&self, index: usize, is_shown: impl Fn(usize) -> bool) -> Vec<String> {
        let node = &self.nodes[index];
        let wired = self.wired(index);
        let mut remarks = Vec::from_iter(node.note.clone());
        let is_new = |name: &&String| {
            node.parent.is_none_or(|it| self.nodes[it].virtual_type.as_ref() != Some(*name))
        };
        remarks.extend(
            node.virtual_type.as_ref().filter(is_new).map(|it| format!("as {}", short_name(it))),
        );
        if !wired.iter().all(|(index, _)| is_shown(*index)) {
            let mut names = wired.iter().map(|(_, it)| match (it.hook, &it.name, &it.class) {
                (Some(hook), Some(name), _) => format!("{hook} {name}"),
                (.., Some(class)) => match &it.note {
                    Some(note) => format!("{} ({note})", short_name(class)),
                    None => short_name(class).to_owned(),
                },
                _ => it.label(),
            });
            let what = if node.kind == Kind::Event { "observers" } else { "plugins" };
            remarks.push(format!("{what}: {}", clip(&names.join(", "), LONGEST_LIST)));
        }
        let idle = node.losers.iter().filter(|loser| loser.reason != Loser::OVERRIDDEN);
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

impl Extent {
    pub fn write(self, out: &mut Text) {
        let Extent { max_depth, calls_followed, calls_left, methods_at_max_depth } = self;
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
}
