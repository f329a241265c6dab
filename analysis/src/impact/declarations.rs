//! What a module declares that the shop loses with it: plugins, observers, preferences and tables.

use itertools::Itertools;
use magesnap_format::records::component::Component;
use magesnap_format::records::facts::XML;
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::schema::DB_TABLES;
use magesnap_format::records::xml::Element;
use magesnap_format::{FileRef, Scope};

use super::found::{Effect, Found};
use crate::uses::Reference;
use crate::words::counted;
use crate::{Result, Shop, classes};

pub(super) struct Module<'m, 'a> {
    pub shop: &'m Shop<'a>,
    pub component: &'m Component,
    /// In lower case, with the last backslash.
    pub namespace: String,
}

impl<'m, 'a> Module<'m, 'a> {
    pub fn new(shop: &'m Shop<'a>, component: &'m Component) -> Self {
        let namespace = format!("{}\\", component.name.to_ascii_lowercase().replace('_', "\\"));
        Self { shop, component, namespace }
    }

    pub fn owns_name(&self, class: &str) -> bool {
        class.get(..self.namespace.len()).is_some_and(|it| it.eq_ignore_ascii_case(&self.namespace))
    }
}

pub fn add(module: &Module<'_, '_>, found: &mut Found) -> Result<()> {
    let mut files =
        module.shop.snapshot.files_under(&module.component.join("etc/"), Scope::Production)?;
    files.retain(|file| matches!(file.name(), "di.xml" | "events.xml" | "db_schema.xml"));
    for file in files {
        let Some(root) = file.facts(&XML)? else { continue };
        let at = |element: &Element, usage| Reference::new(file, element.lines.start, None, usage);
        for element in root.children.iter().filter(|it| !module.owns_name(attribute(it, "name"))) {
            let hooks =
                element.children.iter().filter(|it| matches!(&*it.name, "plugin" | "observer"));
            found.add(Effect::OwnHook, hooks.map(|hook| at(hook, describe_hook(hook, element))));
        }
        for preference in root.children_named("preference") {
            found.add(
                Effect::Preference,
                fallback(module, preference, file)?.map(|it| at(preference, it)),
            );
        }
        found.add(Effect::Table, schema(module, &root)?.into_iter().map(|usage| at(&root, usage)));
    }
    Ok(())
}

fn attribute<'e>(element: &'e Element, name: &str) -> &'e str {
    element.attribute(name).unwrap_or_default().trim_start_matches('\\')
}

/// `hook` is a plugin or an observer, and `subject` the type or the event around it.
fn describe_hook(hook: &Element, subject: &Element) -> String {
    let change =
        if hook.attribute("disabled") == Some("true") { ", which it disables" } else { "" };
    format!("{} {} on {}{change}", hook.name, attribute(hook, "name"), attribute(subject, "name"))
}

/// What becomes of another module's type once a preference that wins is gone.
fn fallback(
    module: &Module<'_, '_>,
    preference: &Element,
    file: FileRef<'_>,
) -> Result<Option<String>> {
    let (shop, name) = (module.shop, attribute(preference, "for"));
    let area = file.class.area.unwrap_or(Area::Global);
    let winner = shop.di().setup(name, area)?.preference;
    let Some(winner) = winner.filter(|it| it.place.file == file.path && !module.owns_name(name))
    else {
        return Ok(None);
    };
    let folder = module.component.join("");
    let remains = |it: &&Ineffective| {
        it.reason == Ineffective::OVERRIDDEN && !it.place.file.starts_with(&folder)
    };
    let is_concrete = shop.types.class(name)?.is_some_and(|it| classes::is_concrete(&it));
    Ok(Some(match winner.overridden.iter().rfind(remains) {
        Some(earlier) => format!("{name} falls back to {}", earlier.what),
        None if is_concrete => format!("{name} is built itself again"),
        None => format!("{name} is left without a class, so injecting it fails"),
    }))
}

/// Its own tables on one line, and then its columns in the tables of others.
fn schema(module: &Module<'_, '_>, root: &Element) -> Result<Vec<String>> {
    let is_own = |owner: &Option<String>| owner.as_ref() == Some(&module.component.name);
    let (mut own, mut lines) = (Vec::new(), Vec::new());
    for name in root.children_named("table").filter_map(|it| it.attribute("name")) {
        let Some(table) = module.shop.snapshot.get(&DB_TABLES, name)? else { continue };
        let columns =
            table.columns.iter().filter(|it| is_own(&it.module)).map(|it| &it.name).join(", ");
        if is_own(&table.module) {
            own.push(name);
        } else if !columns.is_empty() {
            lines.push(format!("columns of {name}: {columns}"));
        }
    }
    if !own.is_empty() {
        lines.insert(0, format!("{}: {}", counted(own.len(), "table"), own.join(", ")));
    }
    Ok(lines)
}
