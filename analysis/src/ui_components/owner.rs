//! What holds a tree of components: a UI component, or a block with a `jsLayout`.

use std::iter::{once, repeat};
use std::rc::Rc;

use itertools::Itertools;
use magesnap_format::records::layout::Tag;
use magesnap_format::records::ui_component::{JS_LAYOUT, UI_TREES, UI_TYPES, UiTree};
use magesnap_lookup::design::Design;
use magesnap_lookup::requirejs;
use serde::Serialize;

use super::data_source::follow_data_source;
use super::part::UiPart;
use crate::layout::{MergedArgument, Remark, Statements, Tree, opened_by};
use crate::{Result, Shop};

/// Each declaration of a block costs the merge of a page.
const MAX_DECLARATIONS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OwnerKind {
    UiComponent,
    JsLayout,
}

#[derive(Clone)]
pub struct Owner {
    pub name: String,
    pub source: OwnerKind,
    pub root: Rc<UiPart>,
    pub files: Rc<[String]>,
    /// Nothing for a UI component.
    block: Option<OwnerBlock>,
}

#[derive(Clone)]
struct OwnerBlock {
    class: Option<String>,
    declared: Remark,
}

impl Owner {
    /// Several pages may each declare a block of the name.
    pub fn load(
        design: &Design<'_>,
        statements: &mut Statements<'_>,
        source: OwnerKind,
        name: &str,
    ) -> Result<Vec<Self>> {
        let owner = |root, files: Vec<String>, block| {
            let (root, files) = (Rc::new(root), files.into());
            Self { name: name.to_owned(), source, root, files, block }
        };
        if source == OwnerKind::UiComponent {
            let number = design.ui_component(name)?.and_then(|component| component.tree);
            let tree =
                number.map(|it| design.snapshot.get(&UI_TREES, it.to_be_bytes())).transpose()?;
            let owner = |tree: UiTree| owner(UiPart::of_ui(&tree, &tree.root), tree.files, None);
            return Ok(tree.flatten().into_iter().map(owner).collect());
        }
        let mut owners = Vec::new();
        let declarations = statements.declarations(name)?;
        for declaration in
            declarations.iter().unique_by(|it| &it.file.handle).take(MAX_DECLARATIONS)
        {
            let page = statements.page_of(declaration)?;
            let tree = Tree::build(&page)?;
            let Some((id, _, node)) = tree.nodes.get_full(name) else { continue };
            let Some(argument) = MergedArgument::merge(&node.steps, |it| it == JS_LAYOUT).pop()
            else {
                continue;
            };
            let element = tree.element(id);
            let place = element.place.clone();
            let root = UiPart { name: name.to_owned(), place, ..UiPart::of_js_layout(argument) };
            let what =
                format!("in the jsLayout argument of the block {name} on {}", element.handle);
            let block = OwnerBlock {
                class: element.class,
                declared: Remark { what, place: element.place },
            };
            owners.push(owner(root, Vec::new(), Some(block)));
        }
        Ok(owners)
    }

    /// The positions of the children that lead to each part of that name below all of `above`.
    pub fn paths_to(&self, part: &str, above: &[String]) -> Vec<Vec<usize>> {
        let (mut paths, mut pending) = (Vec::new(), vec![(Vec::new(), &*self.root)]);
        while let Some((path, component)) = pending.pop() {
            let children = component.children.iter().enumerate().rev();
            pending.extend(children.map(|(position, it)| ([&path[..], &[position]].concat(), it)));
            if component.name == part && !path.is_empty() {
                let lineage = self.lineage(&path);
                let mut names = lineage.iter().flat_map(|component| component.name.split('.'));
                // The browser names a UI component twice over, as in `cms_page_form.cms_page_form`.
                if above.iter().dedup().all(|wanted| names.any(|name| name == wanted)) {
                    paths.push(path);
                }
            }
        }
        paths
    }

    /// The components from the root to the end of `path`.
    pub fn lineage(&self, path: &[usize]) -> Vec<&UiPart> {
        let mut lineage = vec![&*self.root];
        for &position in path {
            lineage.extend(lineage.last().and_then(|last| last.children.get(position)));
        }
        lineage
    }

    /// What there is to know of `component` beside its settings and children.
    pub fn context(
        &self,
        shop: &Shop<'_>,
        design: &Design<'_>,
        component: &UiPart,
    ) -> Result<Vec<Remark>> {
        let mut remarks = files_of(design, component)?;
        match &self.block {
            Some(OwnerBlock { class, declared }) => {
                remarks.push(declared.clone());
                let processors = class.as_ref().map(|class| layout_processors(shop, design, class));
                remarks.extend(processors.transpose()?.into_iter().flatten());
            }
            None if component.name != self.name => {}
            None => {
                remarks.extend(pages_with(design, &self.name)?);
                for source in &self.root.children {
                    remarks.extend(follow_data_source(shop, design.area, source)?);
                }
            }
        }
        Ok(remarks)
    }
}

fn pages_with(design: &Design<'_>, component: &str) -> Result<Vec<Remark>> {
    let mut remarks = Vec::new();
    for declaration in Statements::new(design).declarations(component)? {
        if declaration.instruction().tag == Tag::UiComponent {
            let handle = &declaration.file.handle;
            let route = opened_by(design, handle)?.map(|it| format!(" ({it})"));
            let what = format!("on the page {handle}{}", route.unwrap_or_default());
            remarks.push(Remark { what, place: declaration.place() });
        }
    }
    Ok(remarks)
}

/// The script and the Knockout templates of a component, as the fallback gives them.
fn files_of(design: &Design<'_>, component: &UiPart) -> Result<Vec<Remark>> {
    let kind = component.value("formElement").or(component.kind.as_deref());
    let defaults = kind.map(|kind| design.snapshot.get(&UI_TYPES, kind)).transpose()?.flatten();
    let (config, mut remarks) = (requirejs::config(design)?, Vec::new());
    for key in ["component", "template", "elementTmpl", "bodyTmpl"] {
        let default = || defaults.iter().flatten().find(|it| it.0 == key).map(|it| it.1.as_str());
        let Some(name) = component.value(key).or_else(default) else { continue };
        let asked = if key == "component" { name.to_owned() } else { requirejs::template_id(name) };
        let Some(id) = requirejs::resolve(&config, &asked, None).view_id() else { continue };
        let remark = |place| Remark { what: format!("{key} {name}"), place };
        remarks.extend(design.winner(&id)?.map(|file| remark(file.place(1))));
    }
    Ok(remarks)
}

/// The classes that `di.xml` gives a block to rewrite its `jsLayout` with.
fn layout_processors(shop: &Shop<'_>, design: &Design<'_>, class: &str) -> Result<Vec<Remark>> {
    let built = shop.di().built(class, design.area)?;
    let processors = shop.di().items(&built.type_name, "layoutProcessors", design.area)?;
    let openings = once("changed at run time by its layoutProcessors:").chain(repeat("and"));
    let remarks = processors.into_iter().zip(openings).map(|(item, opening)| Remark {
        what: format!("{opening} {}", item.value.summary()),
        place: item.place,
    });
    Ok(remarks.collect())
}
