//! Pictures of what leads to what: the tree of a walk, steps in a row, and two sides of a thing.

use std::iter::Peekable;

use magesnap_analysis::graph::down::{self, Budget};
use magesnap_analysis::graph::entries::Entry;
use magesnap_analysis::graph::tree::{Focus, Node, NodeKind};
use magesnap_analysis::{IdKind, MemberName, Result, Symbol, words};
use magesnap_format::records::file::Area;
use magesnap_server::answer::labels;
use maud::{Markup, html};

use super::names::tag;
use crate::ui::page::wrapping;
use crate::ui::visit::Visit;

const BUDGET: Budget = Budget { depth: 14, calls: 600 };
/// The steps nearest to the main path are drawn, with their plugins and observers.
const MAX_STEPS: usize = 250;
/// Deeper branches start folded, as does what plugins and observers call.
const OPEN_LEVELS: usize = 3;

/// What `entries` run in `area`, on to all the plugins, events and queues that they meet.
pub fn tree(visit: Visit<'_>, entries: &[Entry], area: Area) -> Result<Markup> {
    let tree = down::walk(visit.shop, entries, area, BUDGET, Focus::Wiring)?;
    let mut is_shown = tree.select(MAX_STEPS, |_| 1);
    for (index, node) in tree.nodes.iter().enumerate() {
        is_shown[index] |= node.kind.is_wired() && node.parent.is_none_or(|it| is_shown[it]);
    }
    let shown = tree.nodes.iter().zip(&is_shown).filter_map(|(node, shown)| shown.then_some(node));
    let left_out = is_shown.iter().filter(|is_shown| !**is_shown).count();
    Ok(html! {
        @if !tree.nodes.is_empty() {
            figure {
                div.flow { (branches(visit, &mut shown.peekable(), 0)) }
                figcaption {
                    "The ways to plugins, events and queues in " (area) ", in running order."
                    @if left_out > 0 || tree.extent.calls_left > 0 {
                        " What lies far from the main path is left out; a method's page goes on from there."
                    }
                }
            }
        }
    })
}

/// The walk bounds the depth.
fn branches<'a>(
    visit: Visit<'_>,
    nodes: &mut Peekable<impl Iterator<Item = &'a Node>>,
    depth: usize,
) -> Markup {
    html! {
        ul {
            @while let Some(node) = nodes.next_if(|node| node.depth >= depth) {
                li {
                    @if nodes.peek().is_some_and(|next| next.depth > node.depth) {
                        details open[depth < OPEN_LEVELS && (depth == 0 || !node.kind.is_wired())] {
                            summary { (step(visit, node)) }
                            (branches(visit, nodes, node.depth + 1))
                        }
                    } @else {
                        (step(visit, node))
                    }
                }
            }
        }
    }
}

fn step(visit: Visit<'_>, node: &Node) -> Markup {
    let (name, method) = (node.name.as_deref().unwrap_or_default(), node.method.as_deref());
    let (class, method) = (node.class.as_deref(), method.unwrap_or_default());
    let symbol = Symbol::Method(MemberName::new(class.unwrap_or_default(), method));
    let code = || visit.link(&symbol, wrapping(&words::method(class, method)));
    let (style, label) = match node.kind {
        NodeKind::Event => ("event", visit.id(IdKind::Event, name)),
        NodeKind::Topic => ("topic", visit.id(IdKind::Topic, name)),
        NodeKind::Consumer => {
            ("consumer", html! { (visit.id(IdKind::Consumer, name)) " " (code()) })
        }
        NodeKind::Observer => ("observer", code()),
        NodeKind::Plugin => (node.hook.map_or("plugin", |hook| hook.as_str()), code()),
        NodeKind::Call | NodeKind::Member | NodeKind::Unresolved => ("call", code()),
    };
    let marks = [
        (node.conditional, "conditional"),
        (node.in_loop, "in a loop"),
        (node.in_catch, "in a catch"),
        (node.repeated, "followed elsewhere"),
    ];
    let marks = marks.iter().filter(|(holds, _)| *holds).map(|(_, mark)| (*mark).to_owned());
    let remarks = Vec::from_iter(labels::note(node).into_iter().chain(marks)).join(", ");
    // Many plugins have the same short name, and a call lies in the method above it.
    let place = match (visit.holder(&node.place), &node.called_at) {
        (Some(module), _) if node.kind.is_wired() => html! {
            (visit.place_as(&node.place, &module.name)) (visit.owner_tag(&node.place))
        },
        (_, Some(call)) if node.kind == NodeKind::Call && node.depth > 0 => visit.line(call),
        (_, call) => visit.place(call.as_ref().unwrap_or(&node.place)),
    };
    html! {
        span.box.(style).again[node.repeated] {
            @if style != "call" { (tag(style)) " " }
            (label) " "
            @if !remarks.is_empty() { span.remark { (remarks) } " " }
            (place)
        }
    }
}

/// What `centre` rests on at its left, and what rests on it at its right.
pub fn sides(left: (&str, Vec<Markup>), centre: &str, right: (&str, Vec<Markup>)) -> Markup {
    let side = |(title, boxes): (&str, Vec<Markup>)| {
        html! {
            div.side {
                h3 { (title) " " span.count { (boxes.len()) } }
                @for one in boxes { (one) }
            }
        }
    };
    html! { div.sides { (side(left)) div.centre { span.box.main { (centre) } } (side(right)) } }
}
