//! UI components, merged as `Ui\Config\Reader` does: by name, whatever the element is called.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use magesnap_format::Result;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::layout::{FileId, Folder, design_key};
use magesnap_format::records::ui_component::{
    Origin, UI_COMPONENTS, UI_PARTS, UI_TREES, UI_TYPES, UiComponent, UiNode, UiSetting, UiTree,
};
use magesnap_format::records::xml::Element;
use magesnap_format::rules::INVALID_VALUE;
use magesnap_lookup::design::Design;

use super::collect::{Collected, ViewFile, ViewFiles};
use crate::link::{Linked, Sources};

pub const DEFINITIONS: &str = "view/base/ui_component/etc/definition.xml";

/// The elements inside a component that describe it, as opposed to its children.
const DESCRIBING: [&str; 6] =
    ["settings", "argument", "formElements", "dataProvider", "aclResource", "block"];

pub fn link(
    shop: &Sources<'_>,
    sources: &ViewFiles<'_>,
    designs: &[Design<'_>],
    out: &mut Linked,
) -> Result<()> {
    let mut trees: IndexSet<Vec<FileId>> = IndexSet::new();
    let mut parts: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for design in designs {
        let by_name = sources.collect(design, Folder::UiComponent);
        for (&name, collected) in &by_name {
            let mut faults = Vec::new();
            let files = with_extended(name, &by_name, &mut faults);
            out.findings.extend(faults.iter().cloned());
            faults.extend(files.iter().flat_map(|source| &source.layout.faults).cloned());

            let (number, is_new) = trees.insert_full(files.iter().map(|it| it.id).collect());
            let tree = (!files.is_empty()).then_some(number as u32);
            if let Some(number) = tree.filter(|_| is_new) {
                let tree = merge(name, &files);
                for part in tree.root.descendants().skip(1) {
                    parts.entry(part.name.clone()).or_default().insert(name.to_owned());
                }
                out.put(&UI_TREES, number.to_be_bytes(), &tree);
            }
            let layout_files = files.iter().filter(|it| it.is_layout()).map(|it| it.id).collect();
            let ineffective = collected.ineffective.clone();
            let component = UiComponent { tree, layout_files, ineffective, faults };
            out.put(&UI_COMPONENTS, design_key(&design.key(), name), &component);
        }
    }
    for (part, components) in parts {
        out.put(&UI_PARTS, part, &Vec::from_iter(components));
    }
    link_types(shop, out)
}

/// The files of a component, after those of the components that it `extends`.
fn with_extended<'s>(
    name: &'s str,
    by_name: &BTreeMap<&str, Collected<'s>>,
    faults: &mut Vec<Finding>,
) -> Vec<&'s ViewFile<'s>> {
    let (mut files, mut seen) = (Vec::new(), vec![name]);
    let mut next = by_name.get(name);
    while let Some(collected) = next.take() {
        files.splice(..0, collected.files.iter().copied());
        let extending = collected.files.iter().rev().find_map(|source| {
            let root = source.root.as_ref()?;
            Some((root.attribute("extends")?, source.layout.place(root.lines.start)))
        });
        let Some((extended, place)) = extending else { break };
        if seen.contains(&extended) {
            let message =
                format!("extending {extended} closes a cycle, which Magento never leaves");
            faults.push(Finding::error(INVALID_VALUE, place, message));
            break;
        }
        seen.push(extended);
        next = by_name.get(extended);
    }
    files
}

fn merge(name: &str, files: &[&ViewFile<'_>]) -> UiTree {
    let mut root = UiNode { name: name.to_owned(), ..UiNode::default() };
    for (file, source) in (0..).zip(files) {
        source.root.iter().for_each(|element| merge_node(&mut root, element, file));
    }
    UiTree { files: files.iter().map(|source| source.layout.path.clone()).collect(), root }
}

fn merge_node(node: &mut UiNode, element: &Element, file: u32) {
    node.kind.clone_from(&element.name);
    node.origins.push(Origin { file, line: element.lines.start });
    set_attributes(node, element, "", file);
    let (mut describing, children): (Vec<_>, Vec<_>) =
        element.children.iter().partition(|child| DESCRIBING.contains(&child.name.as_str()));
    // `Ui\Config\Converter` lays a file's arguments over its settings.
    describing.sort_by_key(|part| part.name == "argument");
    for part in describing {
        set_leaves(node, part, "", file);
    }
    for child in children {
        let name = child.attribute("name").unwrap_or(&child.name);
        let position = node.children.iter().position(|known| known.name == name);
        let position = position.unwrap_or_else(|| {
            node.children.push(UiNode { name: name.to_owned(), ..UiNode::default() });
            node.children.len() - 1
        });
        merge_node(&mut node.children[position], child, file);
    }
}

fn set_leaves(node: &mut UiNode, element: &Element, above: &str, file: u32) {
    let path = match element.name.as_str() {
        "settings" => above.to_owned(),
        // The names of these two are values: the data source's key, and the block's name.
        tag @ ("dataProvider" | "block") => {
            let name = element.attribute("name").unwrap_or_default();
            set(node, &format!("{above}{tag}/name"), name, element, file);
            format!("{above}{tag}/")
        }
        tag => format!("{above}{}/", element.attribute("name").unwrap_or(tag)),
    };
    set_attributes(node, element, &path, file);
    match element.name.as_str() {
        "block" => {}
        _ if element.children.is_empty() => {
            set(node, path.trim_end_matches('/'), element.text.trim(), element, file);
        }
        _ => element.children.iter().for_each(|child| set_leaves(node, child, &path, file)),
    }
}

fn set_attributes(node: &mut UiNode, element: &Element, path: &str, file: u32) {
    for (key, value) in &element.attributes {
        if !key.contains(':') && !["name", "translate"].contains(&key.as_str()) {
            set(node, &format!("{path}{key}"), value, element, file);
        }
    }
}

fn set(node: &mut UiNode, key: &str, value: &str, element: &Element, file: u32) {
    let key = key.strip_prefix("data/config/").unwrap_or(key);
    if key.is_empty() || value.is_empty() {
        return;
    }
    let (value, origin) = (value.to_owned(), Origin { file, line: element.lines.start });
    let Some(setting) = node.settings.iter_mut().find(|setting| setting.key == key) else {
        let key = key.to_owned();
        return node.settings.push(UiSetting { key, value, origin, replaced: Vec::new() });
    };
    if setting.value != value {
        let earlier = std::mem::replace(&mut setting.value, value);
        setting.replaced.push((earlier, std::mem::replace(&mut setting.origin, origin)));
    }
}

fn link_types(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let mut types: BTreeMap<String, BTreeMap<String, String>> = BTreeMap::new();
    for module in shop.components.enabled_modules() {
        for definition in
            shop.xml(&module.join(DEFINITIONS))?.into_iter().flat_map(|it| it.children)
        {
            types.entry(definition.name).or_default().extend(definition.attributes);
        }
    }
    for (name, attributes) in types {
        out.put(&UI_TYPES, name, &Vec::from_iter(attributes));
    }
    Ok(())
}
