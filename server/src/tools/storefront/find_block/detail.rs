//! One block on its page.

use itertools::Itertools;
use magesnap_format::records::layout::{ArgumentKind, Tag};
use magesnap_format::records::loser::Loser;
use magesnap_lookup::design::Design;
use serde::Serialize;

use super::class::Drawing;
use crate::answer::Text;
use crate::tools::storefront::outline::{Legend, Outline};
use magesnap_analysis::layout::{
    Element, MergedArgument, NodeId, PageFiles, Remark, Statement, Statements, Tree,
};
use magesnap_analysis::{Result, Shop};

const LISTED: usize = 10;
/// Kept for the line that says how to see the folded arguments.
const CLOSING_ROOM: usize = 400;
/// How many blocks a chain of arguments is followed through.
const MAX_LEADS: usize = 4;

#[derive(Serialize)]
pub struct Detail {
    merged: Element,
    /// From the root down to its parent.
    path: Vec<String>,
    children: Vec<String>,
    drawn_with: Option<Drawing>,
    /// Why the page does not have it.
    lost: Option<Remark>,
    /// The arguments that name another block or a handle, which is how blocks delegate.
    leads: Vec<Remark>,
    /// What the handles that this page lacks do to the same name.
    elsewhere: Vec<Remark>,
    included_by: Vec<String>,
    losers: Vec<Loser>,
}

impl Detail {
    /// Nothing if a later declaration takes the place of this one, or of its parent.
    pub fn new(
        shop: &Shop<'_>,
        design: &Design<'_>,
        statements: &mut Statements<'_>,
        declaration: &Statement,
        page: Option<&PageFiles>,
    ) -> Result<Option<Self>> {
        let name = &declaration.instruction().name;
        let page = match page {
            Some(page) => page,
            None => &statements.page_of(declaration)?,
        };
        let tree = Tree::build(page);
        let is_it = |&id: &usize| tree.nodes[id].declaration.place() == declaration.place();
        let Some(id) = tree.nodes.get_index_of(name).filter(is_it) else { return Ok(None) };
        let merged = tree.element(id);

        let others = statements.of(name)?.into_iter().filter(|it| !page.reads(&it.file));
        let elsewhere = others.filter_map(|it| {
            Some(Remark {
                what: format!("{}: {}", it.file.handle, it.change()?),
                place: it.place(),
            })
        });
        let names = |ids: Vec<usize>| ids.into_iter().map(|id| tree.name(id).to_owned()).collect();
        let mut children = tree.nodes[id].children.clone();
        children.retain(|&child| tree.nodes[child].removed.is_none());
        Ok(Some(Self {
            path: names(tree.ancestry(id).skip(1).collect_vec().into_iter().rev().collect()),
            children: names(children),
            drawn_with: (merged.tag == Tag::Block)
                .then(|| Drawing::of(shop, design, &merged))
                .transpose()?,
            lost: why_lost(&tree, id).or_else(|| merged.detached.clone()),
            leads: leads(design, &tree, &merged)?,
            elsewhere: elsewhere.collect(),
            included_by: design.includers(&merged.handle)?,
            losers: tree.losers.get(name).cloned().unwrap_or_default(),
            merged,
        }))
    }

    pub fn write(&self, out: &mut Text) {
        let element = &self.merged;
        let fact = |out: &mut Text, remark: &Remark| out.fact(&remark.what, &remark.place);
        self.lost.iter().for_each(|it| out.fact(format_args!("not drawn: {}", it.what), &it.place));
        self.drawn_with.iter().for_each(|it| it.write(element.class.as_deref(), out));
        out.list("draws", &element.html);
        if !self.path.is_empty() {
            let alias = element.alias.as_ref().map(|alias| format!(", as {alias}"));
            out.line(format_args!("in {}{}", self.path.join(" > "), alias.unwrap_or_default()));
        }
        out.list("children:", &self.children);
        if !element.conditions.is_empty() {
            out.line(format_args!("only if {}", element.conditions.join(" and ")));
        }
        out.list("its handle is pulled in by", self.included_by.iter().take(LISTED));
        if element.hidden {
            out.line("display=false, so neither it nor its children are drawn");
        }
        if element.uncacheable {
            out.line("cacheable=false, which keeps the whole page out of the page cache");
        }
        if element.has_js_layout || element.tag == Tag::UiComponent {
            out.line(format_args!("its components: find_ui_component name={}", element.name));
        }
        self.leads.iter().for_each(|lead| fact(out, lead));
        out.within(out.room() / 2, |out| self.write_arguments(out));
        out.section("actions:", &element.actions, fact);
        for (heading, changes) in
            [("changed:", &element.changes), ("on other pages:", &self.elsewhere)]
        {
            if !changes.is_empty() {
                out.heading(heading);
                out.nested(|out| out.some(changes, LISTED, fact));
            }
        }
        out.losers(&self.losers);
    }

    fn write_arguments(&self, out: &mut Text) {
        if self.merged.arguments.is_empty() {
            return;
        }
        let (mut outline, mut legend) = (Outline::default(), Legend::default());
        outline.push(0, "arguments:");
        outline.push_arguments(1, &self.merged.arguments, &mut legend);
        let is_folded = outline.write(out.room().saturating_sub(legend.size() + CLOSING_ROOM), out);
        legend.write(0, out);
        if is_folded {
            let Element { handle, name, .. } = &self.merged;
            out.line(format_args!("For the rest: find_layout handle={handle} query={name}"));
        }
    }
}

/// The removal or the missing parent, its own or of an element above, that takes it off the page.
fn why_lost(tree: &Tree<'_>, id: NodeId) -> Option<Remark> {
    let cause = tree.lost_with(id)?;
    let node = &tree.nodes[cause];
    let removed = node.removed.map(|it| Remark { what: "removed".into(), place: it.place() });
    let Remark { what, place } = removed.or_else(|| node.detached.clone())?;
    let what = if cause == id { what } else { format!("{}: {what}", tree.name(cause)) };
    Some(Remark { what, place })
}

fn leads(design: &Design<'_>, tree: &Tree<'_>, start: &Element) -> Result<Vec<Remark>> {
    let mut leads = Vec::new();
    let (mut pending, mut seen) = (vec![start.clone()], vec![start.name.clone()]);
    while let Some(element) = pending.pop() {
        let owner =
            if element.name == start.name { String::new() } else { format!("{}'s ", element.name) };
        for MergedArgument { name, kind, value, place, .. } in element.arguments {
            // A plain word, such as `default` or `content`, is rarely meant as a name.
            if kind != ArgumentKind::String || !value.contains(['.', '_']) || seen.contains(&value)
            {
                continue;
            }
            let what = if let Some(id) = tree.nodes.get_index_of(&value) {
                let next = tree.element(id);
                let what = format!("{owner}{name} names the {} {value}", next.tag);
                pending.extend((seen.len() < MAX_LEADS).then_some(next));
                what
            } else if design.handle(&value)?.is_some() {
                format!("{owner}{name} names the handle {value}; see find_layout")
            } else {
                continue;
            };
            seen.push(value);
            leads.push(Remark { what, place });
        }
    }
    Ok(leads)
}
