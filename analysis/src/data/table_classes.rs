//! The resource models of a table, and the models and collections that load through them.

use itertools::Itertools;
use magesnap_format::records::code::{Usage, Value};
use magesnap_format::records::facts::{CODE, Index};

use crate::files::{self, each};
use crate::uses::{Reference, Site, Uses};
use crate::{Result, Shop};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Resource,
    Model,
    Collection,
}

impl Part {
    fn describe(self, class: &str) -> String {
        match self {
            Self::Resource => format!("resource model {class}"),
            Self::Model => format!("model {class}"),
            Self::Collection => format!("collection {class}"),
        }
    }
}

pub struct TableClass {
    pub part: Part,
    pub class: String,
    /// Where it says so.
    pub reference: Reference,
}

/// `uses` are those of the table's name.
pub fn find(shop: &Shop<'_>, uses: &Uses<'_>) -> Result<Vec<TableClass>> {
    let resources = uses.sites().filter_map(resource_at).unique_by(|it| it.class.clone());
    let mut classes = resources.collect_vec();
    for resource in classes.iter().map(|it| it.class.clone()).collect_vec() {
        classes.extend(initialised_with(shop, &resource)?);
    }
    Ok(classes)
}

/// The class whose main table the site sets: by `_init()`, or as the `table` of an EAV entity.
pub fn resource_at(site: Site<'_>) -> Option<TableClass> {
    let class = if site.usage == Usage::ArrayValue {
        entity_model(site)?
    } else {
        let call = site.call().filter(|call| site.is_in(call.argument(0)))?;
        let sets_it = matches!(call.name.as_str(), "_init" | "_setMainTable" | "setMainTable");
        site.code.class_of(site.body).filter(|_| sets_it)?
    };
    let part = if class.ends_with("Collection") { Part::Collection } else { Part::Resource };
    let reference = Reference { symbol: None, ..Reference::at_site(site, part.describe(class)) };
    Some(TableClass { part, class: class.to_owned(), reference })
}

fn entity_model(site: Site<'_>) -> Option<&str> {
    site.code.values.iter().find_map(|value| {
        let Value::Array(items) = value else { return None };
        let item = |wanted| items.iter().find(|(key, _)| site.code.text(*key) == Some(wanted));
        item("table").filter(|(_, table)| *table == site.value)?;
        site.code.text(item("entity_model")?.1)
    })
}

/// A model calls `_init(resource)`, and a collection `_init(model, resource)`.
fn initialised_with(shop: &Shop<'_>, resource: &str) -> Result<Vec<TableClass>> {
    let files = files::holding(shop, Index::Class, resource)?;
    each(&files, |file| {
        let code = file.facts(&CODE)?;
        let found = code.calls_of("_init").filter_map(|(body, call)| {
            let is_it =
                |id: &_| code.text(*id).is_some_and(|it| it.trim_start_matches('\\') == resource);
            let part = match call.arguments.iter().position(is_it)? {
                0 => Part::Model,
                _ => Part::Collection,
            };
            let class = code.class_of(body)?;
            let reference = Reference::new(file, call.line, None, part.describe(class));
            Some(TableClass { part, class: class.to_owned(), reference })
        });
        Ok(found.collect_vec())
    })
}
