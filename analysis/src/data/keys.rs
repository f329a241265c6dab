//! Who writes and reads a key of a model, and where it is stored and copied.

use magesnap_format::records::declaration::{EXTENSION_ATTRIBUTES, FIELDSETS};
use magesnap_format::records::schema::{COLUMN_TABLES, DB_TABLES};

use super::access::{ACCESSORS, KeyUse, Tracer};
use super::focus::Focus;
use crate::uses::{Reference, Uses, scripts};
use crate::{Error, Result, Shop, schema};

/// What these files say is listed from the merged configuration.
const DECLARING_FILES: [&str; 3] = ["db_schema.xml", "fieldset.xml", "extension_attributes.xml"];

pub struct Key {
    pub name: String,
    pub uses: Vec<(KeyUse, Reference)>,
    pub models: Vec<String>,
    /// The calls that were left out, since they are made on other classes.
    pub left_out: usize,
    /// The table that was asked about, if it has no such column.
    pub table_without_it: Option<String>,
}

/// `given` is a key, its accessor or `table.column`.
pub fn trace(shop: &Shop<'_>, given: &str, model: Option<&str>) -> Result<Key> {
    let given = given.trim().replace('`', "");
    let (table, key) = match given.split_once('.') {
        Some((table, column)) => match shop.snapshot.get(&DB_TABLES, table.to_ascii_lowercase())? {
            Some(table) => (Some(table), column.to_owned()),
            None => (None, given.clone()),
        },
        None => (None, key_of(shop, &given)?),
    };
    let mut focus = match &table {
        Some(table) => Focus::on_table(shop, &table.name)?,
        None => Focus::default(),
    };
    if let Some(model) = model {
        focus = focus.on_model(shop, model)?;
    }
    let tracer = Tracer::new(shop, &focus, &key)?;
    let (accessors, uses) =
        rayon::join(|| tracer.accessors(), || Uses::of_key(shop, &key, |site| tracer.at(site)));
    let (mut traced, uses) = (accessors?, uses?);
    traced.extend(uses.php);
    let left_out = traced.iter().filter(|it| it.is_none()).count();

    let mut found = Vec::from_iter(traced.into_iter().flatten());
    found.extend(declared(shop, &key, &focus)?);
    let in_xml = uses.xml.iter().filter(|it| !DECLARING_FILES.contains(&it.file.name()));
    found.extend(in_xml.map(|it| (KeyUse::Xml, it.into())));
    found.extend(scripts::quoting(shop, &key)?.into_iter().map(|it| (KeyUse::Xml, it.into())));
    found.extend(uses.declarations.iter().map(|it| (KeyUse::Other, it.into())));
    if found.is_empty() && left_out == 0 {
        if let Some(table) = &table {
            let near = schema::near_columns(shop, &table.name, &key)?;
            return Err(Error::Unknown { kind: "column", name: given, near });
        }
        return Err(match key.split_once('.') {
            Some((table, _)) => Error::unknown("table", table, shop.snapshot.keys(&DB_TABLES)?),
            None => Error::unknown("key or column", &key, shop.snapshot.keys(&COLUMN_TABLES)?),
        });
    }
    let table_without_it = table.filter(|it| it.column(&key).is_none()).map(|it| it.name);
    Ok(Key { name: key, uses: found, models: focus.models, left_out, table_without_it })
}

/// `grand_total` for `getGrandTotal()`, `grandTotal` or `GRAND_TOTAL`, unless the code has that very string.
fn key_of(shop: &Shop<'_>, given: &str) -> Result<String> {
    let name = given.trim_end_matches("()");
    let field = ACCESSORS.iter().find_map(|(_, prefix)| {
        name.strip_prefix(prefix).filter(|rest| rest.starts_with(char::is_uppercase))
    });
    let is_key = || Ok::<_, Error>(Uses::find(shop, name)?.sites().next().is_some());
    if field.is_none() && (!name.contains(char::is_uppercase) || is_key()?) {
        return Ok(name.to_owned());
    }
    if field.is_none() && !name.contains(char::is_lowercase) {
        return Ok(name.to_ascii_lowercase());
    }
    let letters = field.unwrap_or(name).chars();
    let spread = letters.flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c]));
    Ok(String::from_iter(spread).trim_start_matches('_').to_ascii_lowercase())
}

/// The columns, extension attributes and copy rules of that name.
fn declared(shop: &Shop<'_>, key: &str, focus: &Focus) -> Result<Vec<(KeyUse, Reference)>> {
    let mut found = Vec::new();
    for name in shop.snapshot.get(&COLUMN_TABLES, key)?.unwrap_or_default() {
        let table = shop.snapshot.get(&DB_TABLES, &name)?;
        let Some(column) = table.as_ref().and_then(|table| table.column(key)) else { continue };
        let is_asked = focus.table.as_ref() == Some(&name);
        let other = if is_asked || focus.table.is_none() { "" } else { "another table's " };
        let usage = format!("{other}column {name}.{key} {}", column.definition);
        found.insert(
            if is_asked { 0 } else { found.len() },
            (KeyUse::Storage, Reference::at(&column.place, usage)),
        );
    }
    for attribute in shop.snapshot.get(&EXTENSION_ATTRIBUTES, key)?.unwrap_or_default() {
        let usage = format!("extension attribute of {}: {}", attribute.interface, attribute.kind);
        found.push((KeyUse::Storage, Reference::at(&attribute.place, usage)));
    }
    for fieldset in shop.snapshot.scan(&FIELDSETS, "")?.into_iter().flatten() {
        for rule in fieldset.rules.iter().filter(|rule| rule.field == key || rule.target == key) {
            let usage =
                format!("{} {}: {} to {}", fieldset.id, rule.aspect, rule.field, rule.target);
            found.push((KeyUse::Fieldset, Reference::at(&rule.place, usage)));
        }
    }
    Ok(found)
}
