//! Where a picture beats text. They are nested boxes, so they wrap, scale and take the keyboard.

use std::iter::Peekable;

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use magesnap_server::answer::{AnyAnswer, Diagram};
use maud::{Markup, html};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::visit::Visit;

/// Nothing where the answer has nothing to draw.
pub type Picture = fn(&Visit<'_>, &dyn AnyAnswer) -> Option<Markup>;

/// What lies deeper is left to the text.
const MAX_DEPTH: usize = 40;
/// Deeper boxes of a layout start closed.
const OPEN_LEVELS: usize = 7;

fn read<T: DeserializeOwned>(answer: &dyn AnyAnswer, field: &str) -> Option<Vec<T>> {
    let items: Vec<T> = serde_json::from_value(answer.to_json().get_mut(field)?.take()).ok()?;
    (!items.is_empty()).then_some(items)
}

#[derive(Deserialize)]
struct Cited {
    file: String,
    line: u32,
}

impl Cited {
    fn place(&self) -> Place {
        Place::new(&self.file, self.line)
    }
}

#[derive(Deserialize)]
struct Hook {
    name: String,
    class: String,
    #[serde(rename = "type")]
    kind: String,
    method: String,
    depth: usize,
    code: Cited,
    method_at: Option<Cited>,
    never_proceeds: bool,
}

/// Each `around` is a box that holds what runs inside it.
pub fn plugin_chains(visit: &Visit<'_>, answer: &dyn AnyAnswer) -> Option<Markup> {
    let hooks: Vec<Hook> = read(answer, "results")?;
    Some(html! {
        div.chains {
            @for chain in hooks.chunk_by(|a, b| a.method == b.method) {
                figure.chain {
                    figcaption { (chain[0].method) "()" }
                    (chain_level(visit, &chain[0], &mut chain.iter().peekable(), 0))
                }
            }
        }
    })
}

/// A level runs its `before` methods, then an `around` or the method itself, then its `after` ones.
fn chain_level<'a>(
    visit: &Visit<'_>,
    first: &Hook,
    hooks: &mut Peekable<impl Iterator<Item = &'a Hook>>,
    depth: usize,
) -> Markup {
    let label = |hook: &Hook| {
        html! {
            p {
                span.tag { (hook.kind) } " " (hook.name) " "
                a href=(visit.links.to(&format!("class/{}", hook.class), &[])) title=(hook.class) { (short_name(&hook.class)) }
                " " (visit.links.line(&hook.code.place()))
                @if hook.never_proceeds { " " span.tag.high { "never proceeds" } }
            }
        }
    };
    let is = |kind| move |hook: &&Hook| hook.depth == depth && hook.kind == kind;
    html! {
        @while let Some(hook) = hooks.next_if(is("before")) { div.box.before { (label(hook)) } }
        @if let Some(hook) = hooks.next_if(is("around")).filter(|_| depth < MAX_DEPTH) {
            div.box.around { (label(hook)) (chain_level(visit, first, hooks, depth + 1)) }
        } @else {
            div.box.method { p { (first.method) "() " @if let Some(at) = &first.method_at { (visit.links.place(&at.place())) } } }
        }
        @while let Some(hook) = hooks.next_if(is("after")) { div.box.after { (label(hook)) } }
    }
}

#[derive(Deserialize)]
struct Element {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    depth: usize,
    #[serde(flatten)]
    place: Cited,
}

/// Containers and blocks, nested as on the page.
pub fn layout_tree(visit: &Visit<'_>, answer: &dyn AnyAnswer) -> Option<Markup> {
    let elements: Vec<Element> = read(answer, "tree")?;
    let mut elements = elements.iter().filter(|element| element.depth < MAX_DEPTH).peekable();
    Some(html! { figure.layout { (layout_level(visit, &mut elements, 0)) } })
}

fn layout_level<'a>(
    visit: &Visit<'_>,
    elements: &mut Peekable<impl Iterator<Item = &'a Element>>,
    depth: usize,
) -> Markup {
    html! {
        @while let Some(element) = elements.next_if(|element| element.depth >= depth) {
            @let style = if element.kind == "container" { "container" } else { "block" };
            @let address = visit.links.to("tool/find_block", &[("query", &element.name)]);
            @let label = html! { a href=(address) title=(element.place.place()) { (element.name) } };
            @if elements.peek().is_some_and(|next| next.depth > element.depth) {
                details.box.(style) open[depth < OPEN_LEVELS] {
                    summary { (label) }
                    div.inner { (layout_level(visit, elements, element.depth + 1)) }
                }
            } @else {
                div.box.leaf.(style) { (label) }
            }
        }
    }
}

#[derive(Deserialize)]
struct Module {
    name: String,
    dependencies: Relations,
    dependents: Relations,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Relations {
    sequence: Vec<String>,
    require: Vec<String>,
}

/// What a module needs on its left, and what needs it on its right.
pub fn dependencies(visit: &Visit<'_>, answer: &dyn AnyAnswer) -> Option<Markup> {
    let module: Module = read(answer, "results")?.into_iter().exactly_one().ok()?;
    let side = |title: &str, relations: &Relations| {
        let names =
            relations.sequence.iter().chain(&relations.require).unique().sorted().collect_vec();
        html! {
            div.side {
                p.label { (title) " " (names.len()) }
                @for name in names {
                    a.box.sequenced[relations.sequence.contains(name)] href=(visit.links.to(&format!("module/{name}"), &[])) { (name) }
                }
            }
        }
    };
    Some(html! {
        figure {
            div.dependencies {
                (side("Needs", &module.dependencies))
                div.centre { span.box.method { (module.name) } }
                (side("Needed by", &module.dependents))
            }
            figcaption { "A solid box is also in a sequence, which fixes the load order." }
        }
    })
}

/// A tool's own diagram, as a tree in which a node that comes again is not unfolded again.
pub fn flow(visit: &Visit<'_>, answer: &dyn AnyAnswer) -> Option<Markup> {
    let diagram = answer.to_diagram().filter(|diagram| diagram.edges().next().is_some())?;
    let targets: HashSet<usize> = diagram.edges().map(|(_, to, _)| to).collect();
    let roots = (0..diagram.labels().len()).filter(|node| *node == 0 || !targets.contains(node));
    let mut tree = Tree { visit, diagram: &diagram, drawn: HashSet::default() };
    Some(html! { figure.flow { ul { @for root in roots { (tree.branch(root, "", 0)) } } } })
}

struct Tree<'a> {
    visit: &'a Visit<'a>,
    diagram: &'a Diagram,
    drawn: HashSet<usize>,
}

impl Tree<'_> {
    fn branch(&mut self, node: usize, way: &str, depth: usize) -> Markup {
        let (diagram, is_new) = (self.diagram, self.drawn.insert(node));
        let below =
            diagram.edges().filter(|(from, ..)| *from == node && is_new && depth < MAX_DEPTH);
        let (below, label) = (below.collect_vec(), &diagram.labels()[node]);
        let address = label
            .rsplit(' ')
            .next()
            .and_then(|word| self.visit.links.to_name(&self.visit.shop, word));
        html! {
            li {
                span.box.again[!is_new].method[depth == 0] {
                    @if !way.is_empty() { span.tag { (way) } " " }
                    @if let Some(address) = address { a href=(address) { (label) } } @else { (label) }
                }
                @if !below.is_empty() {
                    ul { @for (_, to, way) in below { (self.branch(to, way, depth + 1)) } }
                }
            }
        }
    }
}
