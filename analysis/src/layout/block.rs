//! One block on its page.

use itertools::Itertools;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::layout::{ArgumentKind, ELEMENTS, Tag};
use magesnap_format::records::place::Place;
use magesnap_lookup::design::Design;
use magesnap_lookup::layouts;

use super::drawing::Drawing;
use super::{Element, MergedArgument, NodeId, PageFiles, Remark, Statement, Statements, Tree};
use crate::{Result, Shop};

/// How many blocks a chain of arguments is followed through.
const MAX_LEADS: usize = 4;

pub struct BlockDetail {
    pub merged: Element,
    /// From the root down to its parent.
    pub path: Vec<String>,
    pub children: Vec<String>,
    pub drawn_with: Option<Drawing>,
    /// Why the page does not have it.
    pub lost: Option<Remark>,
    /// The arguments that name another block or a handle, which is how blocks delegate.
    pub leads: Vec<Remark>,
    /// What the handles that this page lacks do to the same name.
    pub elsewhere: Vec<Remark>,
    pub included_by: Vec<String>,
    pub ineffective: Vec<Ineffective>,
}

impl BlockDetail {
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
        let tree = Tree::build(page)?;
        let is_it = |&id: &usize| tree.nodes[id].declaration.place() == declaration.place();
        let Some(id) = tree.nodes.get_index_of(name).filter(is_it) else { return Ok(None) };
        let merged = tree.element(id);

        let others = statements.naming(name)?.into_iter().filter(|it| !page.reads(&it.file));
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
                .then(|| Drawing::new(shop, design, &merged))
                .transpose()?,
            lost: why_lost(&tree, id).or_else(|| merged.detached.clone()),
            leads: leads(design, &tree, &merged)?,
            elsewhere: elsewhere.collect(),
            included_by: design.includers(&merged.handle)?,
            ineffective: tree.ineffective.get(name).cloned().unwrap_or_default(),
            merged,
        }))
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

/// Every block and container of any design, with its classes and templates.
pub fn element_names<'a>(shop: &Shop<'a>) -> Result<Vec<(&'a str, Vec<String>)>> {
    let with_texts =
        |name| Ok((name, shop.snapshot.get(&ELEMENTS, name)?.unwrap_or_default().texts));
    shop.snapshot.keys(&ELEMENTS)?.into_iter().map(with_texts).collect()
}

/// The first few instructions, of any design, that name an element.
pub fn naming_instructions(shop: &Shop<'_>, name: &str) -> Result<Vec<(Tag, Place)>> {
    const MAX_FILES: usize = 5;
    let mut found = Vec::new();
    for id in
        shop.snapshot.get(&ELEMENTS, name)?.unwrap_or_default().files.into_iter().take(MAX_FILES)
    {
        let file = layouts::layout_file(shop.snapshot, id)?;
        let naming = file.instructions.iter().filter(|it| it.name == name);
        found.extend(naming.map(|it| (it.tag, file.place(it.line))));
    }
    Ok(found)
}
