//! `system.xml`: the field of Stores > Configuration that edits each setting.

use indexmap::IndexMap;
use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::setting::Field;
use magesnap_lookup::etc;

use super::position::{Position, Tabs, plain};
use super::structure::{Element, resolve};
use super::{Settings, depends};
use crate::link::dom::{self, Node};
use crate::link::{Linker, Sources};

const BROKEN_SECTION: &str = "broken-section";
const MODELS: [&str; 3] = ["source_model", "backend_model", "frontend_model"];
/// PayPal repeats each of its fields for every country.
const MAX_FIELDS: usize = 4;
const LONGEST_COMMENT: usize = 400;

pub fn link(linker: &mut Linker<'_>, settings: &mut Settings) -> Result<()> {
    let shop = linker.shop;
    let mut roots = dom::files(&etc::SYSTEM, shop, Area::Adminhtml, linker.out)?;
    for root in &mut roots {
        expand_includes(shop, root, &mut linker.out.findings)?;
    }
    let merged = dom::merge_roots(&etc::SYSTEM, &roots, &mut linker.out.findings);
    let tabs = merged.keyed("system/tab", "id");
    let mut faults = Vec::new();
    let tree = Element::new(&merged, &mut faults);

    let mut by_path: IndexMap<String, Vec<Position<'_>>> = IndexMap::new();
    for (id, section) in &tree.children {
        faults.extend(check_section(&tabs, id, section));
        let position = Position::of_section(linker, &tabs, id, section);
        if let Some(resource) = section.value("resource") {
            let name = position.click_path.clone();
            settings.resources.push((resource.text.trim().to_owned(), name, resource.place()));
        }
        for field in position.fields(linker) {
            by_path.entry(field.config_path()).or_default().push(field);
        }
    }
    for (path, positions) in by_path {
        add_fields(settings, &path, positions);
    }
    faults.extend(depends::unknown_fields(&tree, settings));
    // What a lone extension refers to may well be Magento's.
    linker.out.findings.extend(faults.into_iter().filter(|_| linker.references.is_whole_shop()));
    link_switched_off(linker, settings)
}

fn expand_includes(shop: &Sources<'_>, root: &mut Node, findings: &mut Vec<Finding>) -> Result<()> {
    magesnap_lookup::dom::expand_includes(
        shop.components,
        &|path| Ok(shop.file(path)),
        root,
        findings,
    )
}

fn add_fields(settings: &mut Settings, path: &str, positions: Vec<Position<'_>>) {
    let elements = positions.iter().map(|position| position.element);
    let declarations =
        |it: &&Element<'_>| Vec::from_iter(it.layers.iter().map(|it| std::ptr::from_ref(*it)));
    for element in elements.unique_by(declarations) {
        note_handling(settings, path, element);
        let models = MODELS.iter().filter_map(|name| element.value(name));
        settings.models.extend(models.map(|model| (model.text.trim().to_owned(), model.place())));
    }
    // Hidden fields count only if none shows, and then those of a real section, which has an ACL
    // resource, before those of a section that others extend.
    let best =
        positions.into_iter().min_set_by_key(|it| (it.scopes.is_empty(), it.resource.is_none()));
    let distinct = best.into_iter().unique_by(|position| position.click_path.clone());
    settings.at(path).fields = distinct.take(MAX_FIELDS).filter_map(field).collect();
}

fn link_switched_off(linker: &Linker<'_>, settings: &mut Settings) -> Result<()> {
    for mut root in dom::switched_off_files(&etc::SYSTEM, linker.shop, Area::Adminhtml)? {
        expand_includes(linker.shop, &mut root, &mut Vec::new())?;
        let tree = Element::new(&root, &mut Vec::new());
        let sections =
            tree.children.iter().map(|(id, it)| Position::of_section(linker, &Tabs::new(), id, it));
        for position in sections.flat_map(|section| section.fields(linker)) {
            let (path, element) = (position.config_path(), position.element);
            note_handling(settings, &path, element);
            let ineffective = settings.idle.entry(path).or_default();
            let what = format!("the field {}", position.click_path);
            let ignored = element.layers.last().map(|node| node.module_off(what));
            ineffective.extend(
                ignored.filter(|ignored| ineffective.iter().all(|it| it.place != ignored.place)),
            );
        }
    }
    Ok(())
}

/// What was overridden counts too, since a value may have been saved before that.
fn note_handling(settings: &mut Settings, path: &str, field: &Element<'_>) {
    for value in ["type", "backend_model"].iter().filter_map(|name| field.value(name)) {
        let earlier = value.replaced.iter().map(|(text, _)| text);
        earlier.chain([&value.text]).for_each(|text| settings.note_handling(path, text));
    }
}

fn field(position: Position<'_>) -> Option<Field> {
    let Position { element, ids, click_path, scopes, resource } = position;
    let mut origins = element.layers.iter().flat_map(|node| node.origins());
    let class = |name| element.text(name).map(|class| class.trim_start_matches('\\').to_owned());
    Some(Field {
        id: ids.join("/"),
        click_path,
        label: element.text("label").map(plain),
        kind: element.text("type").unwrap_or("text").to_owned(),
        scopes,
        comment: element
            .text("comment")
            .map(|it| plain(it).chars().take(LONGEST_COMMENT).collect()),
        source_model: class("source_model"),
        backend_model: class("backend_model"),
        frontend_model: class("frontend_model"),
        depends: conditions(&ids, element),
        resource: resource.map(str::to_owned),
        place: origins.next()?.place(),
        changed_at: origins.map(|origin| origin.place()).collect(),
    })
}

fn conditions(ids: &[&str], field: &Element<'_>) -> Vec<String> {
    let nodes = field.layers.iter().flat_map(|node| node.select("depends/field"));
    let by_id: IndexMap<_, _> = nodes.filter_map(|it| Some((it.attribute("id")?, it))).collect();
    let condition = |(id, node): (&str, &Node)| {
        let operator = if node.is_true("negative") { "!=" } else { "=" };
        format!("{} {operator} {}", resolve(ids, id).join("/"), node.text())
    };
    by_id.into_iter().map(condition).collect()
}

/// `Structure::getTabs` makes up a tab without an id, and `Section::isAllowed` lets nobody in.
fn check_section(tabs: &Tabs<'_>, id: &str, section: &Element<'_>) -> Option<Finding> {
    let tab = section.value("tab")?;
    if !tabs.contains_key(tab.text.trim()) {
        let message = format!(
            "the section `{id}` has the unknown tab `{}`, so Stores > Configuration fails",
            tab.text.trim()
        );
        return Some(Finding::error(BROKEN_SECTION, tab.place(), message));
    }
    section.value("resource").is_none().then(|| {
        let message = format!("the section `{id}` has no <resource>, so no admin sees it");
        Finding::warning(BROKEN_SECTION, tab.place(), message)
    })
}
