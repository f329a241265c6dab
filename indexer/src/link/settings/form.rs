//! `system.xml`: the field of Stores > Configuration that edits each setting.

use indexmap::IndexMap;
use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::admin::CLICK;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::setting::{ConfigScope, Field};

use super::structure::{Element, resolve};
use super::{Settings, includes};
use crate::link::Linker;
use crate::link::dom::{ConfigType, Id, Node};

/// Mirrors `Config\Structure\Reader`.
const FILES: ConfigType = ConfigType::new(
    "system.xml",
    &[
        ("/config/system/(tab|section(/group)*)", Id::One("id")),
        ("/config/system/section(/group)+/field(/depends/field)?", Id::One("id")),
        ("/config/system/section(/group)+/field/options/option", Id::One("label")),
    ],
)
.with_areas();

const BROKEN_SECTION: &str = "broken-section";
const MODELS: [&str; 3] = ["source_model", "backend_model", "frontend_model"];
const SWITCHES: [(ConfigScope, &str); 3] = [
    (ConfigScope::Default, "showInDefault"),
    (ConfigScope::Website, "showInWebsite"),
    (ConfigScope::Store, "showInStore"),
];
/// PayPal repeats each of its fields for every country.
const MAX_FIELDS: usize = 4;
const LONGEST_COMMENT: usize = 400;

/// A field with the section and groups above it, each with its id.
type Trail<'e, 'a> = [(&'a str, &'e Element<'a>)];

pub fn link(linker: &mut Linker<'_>, settings: &mut Settings) -> Result<()> {
    let shop = linker.shop;
    let mut roots = FILES.files(shop, Area::Adminhtml, linker.out)?;
    for root in &mut roots {
        includes::expand(shop, root, &mut linker.out.findings)?;
    }
    let merged = FILES.merge_roots(&roots, &mut linker.out.findings);
    let mut faults = Vec::new();
    let tree = Element::of(&merged, &mut faults);
    // What a lone extension extends may well be Magento's.
    linker.out.findings.extend(faults.into_iter().filter(|_| linker.references.is_whole_shop()));

    let form =
        Form { tabs: merged.child("system").map(|it| it.keyed("tab", "id")).unwrap_or_default() };
    each_field(&tree, &mut Vec::new(), &mut |trail, element| {
        let path = config_path(trail, element);
        note_handling(settings, &path, element);
        let models = MODELS.iter().filter_map(|name| element.value(name));
        settings.models.extend(models.map(|model| (model.text.trim().to_owned(), model.place())));
        settings.at(&path).fields.extend(form.field(linker, trail, element));
    });
    settings.by_path.values_mut().for_each(|setting| keep_best(&mut setting.fields));
    for (&id, section) in &tree.children {
        if linker.references.is_whole_shop() {
            linker.out.findings.extend(form.check_section(id, section));
        }
        if let Some(resource) = section.value("resource") {
            let name = form.click_path(&[(id, section)]);
            settings.resources.push((resource.text.trim().to_owned(), name, resource.place()));
        }
    }

    for mut root in FILES.switched_off_files(shop, Area::Adminhtml)? {
        includes::expand(shop, &mut root, &mut Vec::new())?;
        each_field(&Element::of(&root, &mut Vec::new()), &mut Vec::new(), &mut |trail, element| {
            let path = config_path(trail, element);
            note_handling(settings, &path, element);
            let what = format!("field \"{}\"", label(trail.last()));
            let losers: &mut Vec<Loser> = settings.idle.entry(path).or_default();
            let loser = element.layers.last().map(|node| node.module_off(what));
            losers.extend(loser.filter(|loser| !losers.contains(loser)));
        });
    }
    Ok(())
}

fn each_field<'e, 'a>(
    parent: &'e Element<'a>,
    trail: &mut Vec<(&'a str, &'e Element<'a>)>,
    visit: &mut dyn FnMut(&Trail<'e, 'a>, &'e Element<'a>),
) {
    for (&id, element) in &parent.children {
        trail.push((id, element));
        if element.is_field() {
            visit(trail, element);
        } else {
            each_field(element, trail, visit);
        }
        trail.pop();
    }
}

/// Mirrors `Config\Structure::getFieldPaths`.
fn config_path(trail: &Trail<'_, '_>, field: &Element<'_>) -> String {
    field.text("config_path").map_or_else(|| ids(trail).join("/"), str::to_owned)
}

fn ids<'a>(trail: &Trail<'_, 'a>) -> Vec<&'a str> {
    trail.iter().map(|(id, _)| *id).collect()
}

/// What was overridden counts too, since a value may have been saved before that.
fn note_handling(settings: &mut Settings, path: &str, field: &Element<'_>) {
    for value in ["type", "backend_model"].iter().filter_map(|name| field.value(name)) {
        let earlier = value.replaced.iter().map(|(text, _)| text);
        earlier.chain([&value.text]).for_each(|text| settings.note_handling(path, text));
    }
}

/// One field for each click path. Hidden ones count only if none shows, and then those of a real
/// section, which has an ACL resource, before those of a section that others extend.
fn keep_best(fields: &mut Vec<Field>) {
    let best = fields.drain(..).min_set_by_key(|it| (it.scopes.is_empty(), it.resource.is_none()));
    fields.extend(best.into_iter().unique_by(|field| field.click_path.clone()).take(MAX_FIELDS));
}

struct Form<'a> {
    tabs: IndexMap<&'a str, &'a Node>,
}

impl Form<'_> {
    fn field(
        &self,
        linker: &Linker<'_>,
        trail: &Trail<'_, '_>,
        own: &Element<'_>,
    ) -> Option<Field> {
        let mut origins = own.layers.iter().flat_map(|node| node.origins());
        let class = |name| own.text(name).map(|class| class.trim_start_matches('\\').to_owned());
        let shows = |switch| trail.iter().all(|(_, element)| is_shown(linker, element, switch));
        Some(Field {
            id: ids(trail).join("/"),
            click_path: self.click_path(trail),
            label: own.text("label").map(plain),
            kind: own.text("type").unwrap_or("text").to_owned(),
            scopes: SWITCHES.iter().filter(|(_, it)| shows(it)).map(|(scope, _)| *scope).collect(),
            comment: own
                .text("comment")
                .map(|it| plain(it).chars().take(LONGEST_COMMENT).collect()),
            source_model: class("source_model"),
            backend_model: class("backend_model"),
            frontend_model: class("frontend_model"),
            depends: conditions(trail, own),
            resource: trail.first()?.1.text("resource").map(str::to_owned),
            place: origins.next()?.place(),
            changed_at: origins.map(|origin| origin.place()).collect(),
        })
    }

    /// `Structure::getTabs` makes up a tab without an id, and `Section::isAllowed` lets nobody in.
    fn check_section(&self, id: &str, section: &Element<'_>) -> Option<Finding> {
        let tab = section.value("tab")?;
        if !self.tabs.contains_key(tab.text.trim()) {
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

    /// A group without a label has no heading.
    fn click_path(&self, trail: &Trail<'_, '_>) -> String {
        let tab = trail.first().and_then(|(_, section)| self.tabs.get(section.text("tab")?));
        let tab = tab.and_then(|tab| tab.child("label")).map(|label| plain(label.text()));
        let above = trail.iter().dropping_back(1).filter_map(|(_, it)| it.text("label")).map(plain);
        let labels = tab.into_iter().chain(above).chain([label(trail.last())]);
        labels.filter(|label| !label.is_empty()).join(CLICK)
    }
}

fn label(step: Option<&(&str, &Element<'_>)>) -> String {
    step.map(|(id, element)| plain(element.text("label").unwrap_or(id))).unwrap_or_default()
}

/// Mirrors `Structure\AbstractElement::isVisible`, to which even `false` is true.
fn is_shown(linker: &Linker<'_>, element: &Element<'_>, switch: &str) -> bool {
    let is_on = |name| linker.shop.components.named(name).is_some_and(|module| module.enabled);
    // A lone extension does not have the sections and groups that it adds to.
    let unstated = !linker.references.is_whole_shop() && !element.is_field();
    element.text(switch).map_or(unstated, |value| value != "0")
        && element.text("if_module_enabled").is_none_or(is_on)
}

fn conditions(trail: &Trail<'_, '_>, field: &Element<'_>) -> Vec<String> {
    let from = ids(trail);
    let nodes = field.layers.iter().flat_map(|node| node.select("depends/field"));
    let by_id: IndexMap<_, _> = nodes.filter_map(|it| Some((it.attribute("id")?, it))).collect();
    let condition = |(id, node): (&str, &Node)| {
        let operator = if node.is_true("negative") { "!=" } else { "=" };
        format!("{} {operator} {}", resolve(&from, id).join("/"), node.text())
    };
    by_id.into_iter().map(condition).collect()
}

/// Text without its markup, on one line.
fn plain(html: &str) -> String {
    let mut parts = html.split('<');
    let first = parts.next().unwrap_or_default().to_owned();
    let text = parts.fold(first, |text, part| match part.split_once('>') {
        Some((tag, rest)) if tag.starts_with("br") => text + " " + rest,
        Some((_, rest)) if !part.starts_with(' ') => text + rest,
        _ => text + "<" + part,
    });
    text.replace("&nbsp;", " ").split_whitespace().join(" ")
}
