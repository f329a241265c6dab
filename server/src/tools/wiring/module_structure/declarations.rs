//! What the files in a module's `etc/` declare, as they are written.

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::component::Component;
use magesnap_format::records::facts::XML;
use magesnap_format::records::xml::Element;
use serde::Serialize;

use crate::answer::{Text, bracketed, counted};
use magesnap_analysis::Result;

const LISTED_NAMES: usize = 4;

/// An element that declares something.
struct Declaring {
    file: &'static str,
    /// With its parent, as `config/type`, if other elements have the same name.
    element: &'static str,
    /// The attribute that names what it declares.
    attribute: &'static str,
    noun: &'static str,
}

const fn declaring(
    file: &'static str,
    element: &'static str,
    attribute: &'static str,
    noun: &'static str,
) -> Declaring {
    Declaring { file, element, attribute, noun }
}

const DECLARING: &[Declaring] = &[
    declaring("di.xml", "preference", "for", "preference"),
    declaring("di.xml", "plugin", "name", "plugin"),
    declaring("di.xml", "virtualType", "name", "virtual type"),
    declaring("events.xml", "event", "name", "observed event"),
    declaring("routes.xml", "route", "id", "route"),
    declaring("webapi.xml", "route", "url", "API route"),
    declaring("crontab.xml", "job", "name", "cron job"),
    declaring("db_schema.xml", "table", "name", "table"),
    declaring("system.xml", "section", "id", "settings section"),
    declaring("menu.xml", "add", "id", "menu item"),
    declaring("indexer.xml", "config/indexer", "id", "indexer"),
    declaring("mview.xml", "view", "id", "view"),
    declaring("fieldset.xml", "fieldset", "id", "fieldset"),
    declaring("sales.xml", "item", "name", "total"),
    declaring("product_types.xml", "config/type", "name", "product type"),
    declaring("cache.xml", "type", "name", "cache type"),
    declaring("sections.xml", "action", "name", "section-reloading action"),
    declaring("queue_consumer.xml", "consumer", "name", "consumer"),
    declaring("communication.xml", "topic", "name", "topic"),
    declaring("extension_attributes.xml", "attribute", "code", "extension attribute"),
    declaring("widget.xml", "widget", "id", "widget"),
    declaring("email_templates.xml", "template", "id", "email"),
];

#[derive(Serialize)]
pub struct ConfigFile {
    /// Relative to the module's `etc/`.
    name: String,
    /// By a noun such as `plugin`.
    names: BTreeMap<&'static str, Vec<String>>,
}

/// Those of the module's `files` that lie in `etc/`, but for `module.xml`.
pub fn of(module: &Component, files: &[FileRef<'_>]) -> Result<Vec<ConfigFile>> {
    let etc = module.join("etc/");
    let in_etc = files.iter().filter_map(|file| Some((file.path.strip_prefix(&etc)?, *file)));
    in_etc.filter(|(name, _)| *name != "module.xml").map(|(name, file)| read(name, file)).collect()
}

fn read(name: &str, file: FileRef<'_>) -> Result<ConfigFile> {
    let rows = DECLARING.iter().filter(|row| row.file == file.name()).collect_vec();
    let root = if rows.is_empty() { None } else { file.facts(&XML)? };
    let mut names: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for parent in root.iter().flat_map(Element::descendants) {
        for row in &rows {
            let (above, tag) = row.element.split_once('/').unwrap_or((&parent.name, row.element));
            for element in parent.children_named(tag).filter(|_| parent.name == above) {
                let name = element.attribute(row.attribute).map(str::to_owned);
                names.entry(row.noun).or_default().extend(name);
            }
        }
    }
    Ok(ConfigFile { name: name.to_owned(), names })
}

pub fn write(files: &[ConfigFile], out: &mut Text) {
    let (detailed, plain): (Vec<_>, Vec<_>) = files.iter().partition(|it| !it.names.is_empty());
    for file in detailed {
        let mut parts = file.names.iter().map(|(noun, names)| {
            let few = (names.len() <= LISTED_NAMES).then(|| names.iter().unique().join(", "));
            counted(names.len(), noun) + &bracketed(few)
        });
        out.line(format_args!("etc/{}: {}", file.name, parts.join("; ")));
    }
    out.list("also in etc/:", plain.iter().map(|file| &file.name));
}
