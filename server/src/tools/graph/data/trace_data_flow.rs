//! `trace_data_flow`: who writes and reads a key of a model, and where it is stored and copied.

use magesnap_format::records::declaration::{EXTENSION_ATTRIBUTES, FIELDSETS};
use magesnap_format::records::schema::{COLUMN_TABLES, DB_TABLES};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::access::{ACCESSORS, OTHERS, READERS, Tracer, WRITERS};
use super::focus::Focus;
use crate::answer::{Answer, Group, Groups, Paging, Reference, Text, counted};
use crate::tool::Tool;
use magesnap_analysis::uses::{Uses, scripts};
use magesnap_analysis::{Error, Result, Shop};

const STORED: Group = Group::new(2, "storage", "Stored in");
const COPIED: Group = Group::new(3, "fieldset", "Copied by fieldsets");
const XML: Group = Group::new(6, "xml", "XML and scripts");

/// What these files say is listed from the merged configuration.
const DECLARING_FILES: [&str; 3] = ["db_schema.xml", "fieldset.xml", "extension_attributes.xml"];

pub fn tool() -> Tool {
    let description = "Writers and readers of a model key or table.column, with its columns and fieldsets. Its definition: find_attribute.";
    Tool::new("trace_data_flow", description, run)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// A key such as `grand_total`, its accessor, or `table.column`.
    attribute_key: String,
    /// Leaves out calls on objects of other classes.
    model_class: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct DataFlow {
    #[serde(flatten)]
    groups: Groups,
    key: String,
    models: Vec<String>,
    /// The calls that were left out, since they are made on other classes.
    left_out: usize,
    /// The table that was asked about, if it has no such column.
    #[serde(skip)]
    table_without_it: Option<String>,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<DataFlow> {
    let given = args.attribute_key.trim().replace('`', "");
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
    if let Some(model) = &args.model_class {
        focus = focus.on_model(shop, model)?;
    }
    let tracer = Tracer::new(shop, &focus, &key)?;
    let (accessors, uses) =
        rayon::join(|| tracer.accessors(), || Uses::read(shop, &key, |site| tracer.at(site)));
    let (mut traced, uses) = (accessors?, uses?);
    traced.extend(uses.php);
    let left_out = traced.iter().filter(|it| it.is_none()).count();

    let mut found = Vec::from_iter(traced.into_iter().flatten());
    found.extend(declared(shop, &key, &focus)?);
    let in_xml = uses.xml.iter().filter(|it| !DECLARING_FILES.contains(&it.file.name()));
    found.extend(in_xml.map(|it| (XML, it.into())));
    found.extend(scripts::quoting(shop, &key)?.into_iter().map(|it| (XML, it.into())));
    found.extend(uses.declarations.iter().map(|it| (OTHERS, it.into())));
    if found.is_empty() && left_out == 0 {
        return Err(match key.split_once('.') {
            Some((table, _)) => Error::unknown("table", table, shop.snapshot.keys(&DB_TABLES)?),
            None => Error::unknown("key or column", &key, shop.snapshot.keys(&COLUMN_TABLES)?),
        });
    }
    Ok(DataFlow {
        groups: Groups::new(shop, found, args.paging)?,
        table_without_it: table.filter(|it| it.column(&key).is_none()).map(|it| it.name),
        key,
        models: focus.models,
        left_out,
    })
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
fn declared(shop: &Shop<'_>, key: &str, focus: &Focus) -> Result<Vec<(Group, Reference)>> {
    let mut found = Vec::new();
    for name in shop.snapshot.get(&COLUMN_TABLES, key)?.unwrap_or_default() {
        let table = shop.snapshot.get(&DB_TABLES, &name)?;
        let Some(column) = table.as_ref().and_then(|table| table.column(key)) else { continue };
        let is_asked = focus.table.as_ref() == Some(&name);
        let other = if is_asked || focus.table.is_none() { "" } else { "another table's " };
        let usage = format!("{other}column {name}.{key} {}", column.definition);
        found.insert(
            if is_asked { 0 } else { found.len() },
            (STORED, Reference::at(&column.place, usage)),
        );
    }
    for attribute in shop.snapshot.get(&EXTENSION_ATTRIBUTES, key)?.unwrap_or_default() {
        let usage = format!("extension attribute of {}: {}", attribute.interface, attribute.kind);
        found.push((STORED, Reference::at(&attribute.place, usage)));
    }
    for fieldset in shop.snapshot.scan(&FIELDSETS, "")?.into_iter().flatten() {
        for rule in fieldset.rules.iter().filter(|rule| rule.field == key || rule.target == key) {
            let usage =
                format!("{} {}: {} to {}", fieldset.id, rule.aspect, rule.field, rule.target);
            found.push((COPIED, Reference::at(&rule.place, usage)));
        }
    }
    Ok(found)
}

impl Answer for DataFlow {
    fn render(&self, out: &mut Text) {
        let Self { groups, key, models, left_out, .. } = self;
        let (writers, readers) = (groups.count(WRITERS), groups.count(READERS));
        let of = match &models[..] {
            [] => "on any class (modelClass or table.column narrows it)".to_owned(),
            models => format!("of {}", models.join(", ")),
        };
        let (writers, readers) = (counted(writers, "writer"), counted(readers, "reader"));
        out.line(format_args!("{key} {of}: {writers} and {readers} outside tests."));
        if let Some(table) = &self.table_without_it {
            out.line(format_args!("No db_schema.xml gives {table} a column of that name."));
        }
        if *left_out > 0 {
            out.line(format_args!("Left out: {} on other classes.", counted(*left_out, "call")));
        }
        out.line("Whole arrays, as in addData($posted), write keys without naming them.");
        groups.render(out);
    }
}
