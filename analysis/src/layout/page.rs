//! A page as its handles shape it.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::layout::{FileId, Folder, HANDLES};
use magesnap_format::records::place::Place;
use magesnap_lookup::design::Design;
use magesnap_lookup::layouts;

use super::handles::{Handles, opened_by};
use super::{Element, NodeId, PageFiles, PlacedInstruction, Remark, Tree};
use crate::Result;
use crate::query::Query;

pub struct PageLayout {
    /// The files that are named after the handles which were asked for.
    pub files: Vec<HandleFile>,
    pub asked: Vec<String>,
    /// All that the page merges, but for its page layout.
    pub handles: Vec<String>,
    pub page_layout: Option<Remark>,
    /// The URL and the click path that open the page.
    pub opened_by: Option<String>,
    /// In the order of the page.
    pub tree: Vec<PageRow>,
    /// The elements that the page loses, and those below them.
    pub lost: Vec<PageRow>,
    /// The instructions of these handles for names that the page does not declare.
    pub undeclared: Vec<Remark>,
    /// What these handles put in `<head>`, or take from it.
    pub assets: Vec<Remark>,
    pub ineffective: Vec<Ineffective>,
    /// The handles that pull these in.
    pub included_by: Vec<String>,
    /// The handles whose names begin with one of these, which PHP may add to the page.
    pub variants: Vec<String>,
    pub warnings: Vec<Finding>,
    /// The files of these handles and of those that they pull in, in the order of the merge.
    pub merged: Vec<String>,
    /// Those of `asked` that add nothing, and so may be misspelt.
    pub without_files: Vec<String>,
    pub focus: Option<String>,
}

#[derive(Clone)]
pub struct HandleFile {
    pub handle: String,
    pub module: String,
    pub folder: Folder,
    pub place: Place,
}

pub struct PageRow {
    pub element: Element,
    pub depth: usize,
    /// Whether the question is about it.
    pub is_wanted: bool,
    /// Whether it is about it or about one below it.
    pub is_shown: bool,
    pub is_removed: bool,
}

impl PageLayout {
    pub fn new(design: &Design<'_>, handles: Handles, focus: Option<&str>) -> Result<Self> {
        let without_files = handles.without_files(design)?;
        let asked = handles.names;
        let page = PageFiles::load(design, &asked)?;
        let tree = Tree::build(&page)?;
        let (mut files, mut ineffective, mut included_by) = (Vec::new(), Vec::new(), Vec::new());
        for name in &asked {
            let handle = design.handle(name)?.unwrap_or_default();
            files.extend(handle.files);
            ineffective.extend(handle.ineffective.into_iter().filter(|_| focus.is_none()));
            included_by.extend(design.includers(name)?);
        }
        let resets = page.files.iter().filter_map(|file| design.reset_at(file).transpose());
        for place in resets.collect::<Result<BTreeSet<_>, _>>()? {
            let what = "all but the containers in the files of these modules";
            ineffective.push(Ineffective::new(what, "reset for Hyvä", place.clone()));
        }
        let (lost, kept) = rows(&page, &tree, focus);
        for row in kept.iter().chain(&lost).filter(|row| row.is_wanted) {
            ineffective
                .extend(tree.ineffective.get(&row.element.name).into_iter().flatten().cloned());
        }
        let remark = |step: &PlacedInstruction<'_>| Remark {
            what: step.instruction.name.clone(),
            place: step.place(),
        };
        let own_files = page.frame.iter().chain(&page.files).filter(|file| page.is_own(file));
        Ok(Self {
            files: files.into_iter().map(|id| HandleFile::new(design, id)).try_collect()?,
            handles: page.handles.clone(),
            page_layout: page.page_layout.clone(),
            opened_by: opened_by(design, asked.first().map_or("", String::as_str))?,
            tree: kept,
            lost,
            undeclared: tree
                .undeclared
                .iter()
                .filter(|step| page.is_own(step.file))
                .map(remark)
                .collect(),
            assets: assets(&page),
            ineffective,
            included_by,
            variants: variants(design, &asked, &page)?,
            warnings: [&page.warnings[..], &tree.warnings].concat(),
            merged: own_files.map(|file| file.path.clone()).unique().collect(),
            focus: focus.map(str::to_owned),
            asked,
            without_files,
        })
    }
}

impl HandleFile {
    fn new(design: &Design<'_>, id: FileId) -> Result<Self> {
        let file = layouts::layout_file(design.snapshot, id)?;
        Ok(Self {
            place: file.place(1),
            handle: file.handle,
            module: file.module,
            folder: file.folder,
        })
    }
}

fn variants(design: &Design<'_>, asked: &[String], page: &PageFiles) -> Result<Vec<String>> {
    let prefixes = asked.iter().map(|handle| format!("{handle}_")).collect_vec();
    let mut names = design.names_in(&HANDLES)?;
    names.retain(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)));
    Ok(names.into_iter().map(str::to_owned).filter(|name| !page.handles.contains(name)).collect())
}

/// The rows that the page loses, and those that it keeps. A focus leaves the others out.
fn rows(page: &PageFiles, tree: &Tree<'_>, focus: Option<&str>) -> (Vec<PageRow>, Vec<PageRow>) {
    let query = focus.map(|focus| Query::new(focus, None));
    let named = query.as_ref().and_then(|query| tree.nodes.get_index_of(&query.text));
    let is_wanted = |id: NodeId, element: &Element| match (&query, named) {
        (_, Some(named)) => tree.ancestry(id).any(|above| above == named),
        (Some(query), None) => {
            let texts = element.class.iter().chain(element.template.iter().map(|it| &it.what));
            query.fit_with(&element.name, texts).is_some()
        }
        (None, None) => {
            let node = &tree.nodes[id];
            node.changes().chain([node.declaration]).any(|step| page.is_own(step.file))
        }
    };
    let mut rows: IndexMap<NodeId, PageRow> = IndexMap::new();
    // What is lost is shown apart, so its depth counts only the lost ones above it.
    let mut lost_depths: Vec<Option<usize>> = vec![None; tree.nodes.len()];
    for (id, depth) in tree.walk() {
        let (node, element) = (&tree.nodes[id], tree.element(id));
        let below_lost = node.parent.and_then(|parent| Some(lost_depths[parent]? + 1));
        lost_depths[id] = below_lost.or(node.is_lost().then_some(0));
        let (is_wanted, is_removed) = (is_wanted(id, &element), node.removed.is_some());
        let depth = lost_depths[id].unwrap_or(depth);
        rows.insert(id, PageRow { element, depth, is_wanted, is_shown: false, is_removed });
        let is_alike = |&above: &NodeId| lost_depths[above].is_some() == lost_depths[id].is_some();
        for above in tree.ancestry(id).take_while(|above| is_wanted && is_alike(above)) {
            if std::mem::replace(&mut rows[&above].is_shown, true) {
                break;
            }
        }
    }
    let (mut lost, mut kept) = (Vec::new(), Vec::new());
    for (id, row) in rows.into_iter().filter(|(_, row)| row.is_shown || focus.is_none()) {
        if lost_depths[id].is_some() { &mut lost } else { &mut kept }.push(row);
    }
    (lost, kept)
}

fn assets(page: &PageFiles) -> Vec<Remark> {
    let files = page.files.iter().filter(|file| page.is_own(file));
    let assets = files.flat_map(|file| file.assets.iter().map(move |asset| (file, asset)));
    assets
        .map(|(file, asset)| Remark {
            what: format!("{}{}", if asset.is_removal { "without " } else { "" }, asset.source),
            place: file.place(asset.line),
        })
        .collect()
}
