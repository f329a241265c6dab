//! `trace_data_flow`: who writes and reads a key of a model, and where it is stored and copied.

use itertools::Itertools;
use magesnap_format::context::Context;
use magesnap_format::records::code::{Body, Call, CallKind, Code, Usage};
use magesnap_format::records::declaration::{EXTENSION_ATTRIBUTES, FIELDSETS};
use magesnap_format::records::facts::{CODE, Index};
use magesnap_format::records::php::short_name;
use magesnap_format::records::schema::{COLUMN_TABLES, DB_TABLES};
use magesnap_format::{FileRef, Scope};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::focus::{Focus, Relation, receivers};
use super::queries;
use crate::answer::{Answer, Paging, Text, counted};
use crate::references::{self, Group, Groups, Reference, Site, Spelling, Uses};
use crate::tool::Tool;
use crate::{Result, Shop, ToolError};

const WRITERS: Group = Group::new(0, "write", "Writers");
const READERS: Group = Group::new(1, "read", "Readers");
const STORED: Group = Group::new(2, "storage", "Stored in");
const COPIED: Group = Group::new(3, "fieldset", "Copied by fieldsets");
const MAY_WRITE: Group = Group::new(4, "possible_write", "May write it, by name alone");
const MAY_READ: Group = Group::new(5, "possible_read", "May read it, by name alone");
const XML: Group = Group::new(6, "xml", "XML and scripts");
const OTHERS: Group = Group::new(7, "other", "Array keys, constants and other mentions");

/// The methods of models that take a key, with the position of that argument.
#[rustfmt::skip]
const KEYED: &[(Group, usize, &[&str])] = &[
    (WRITERS, 0, &[
        "setData", "addData", "unsetData", "setDataUsingMethod", "setCustomAttribute",
        "addAttributeUpdate",
    ]),
    (READERS, 0, &[
        "getData", "_getData", "_get", "hasData", "getDataByKey", "getDataUsingMethod", "getOrigData",
        "dataHasChangedFor", "getCustomAttribute", "getAttributeText",
    ]),
];
const ACCESSORS: [(Group, &str); 4] =
    [(WRITERS, "set"), (WRITERS, "uns"), (READERS, "get"), (READERS, "has")];
/// The methods of resource models and actions that save single attributes.
const SAVING: [&str; 2] = ["saveAttribute", "updateAttributes"];
/// The methods of collections, selects and criteria that take a field.
#[rustfmt::skip]
const QUERYING: &[&str] = &[
    "addFieldToFilter", "addFieldToSelect", "addAttributeToFilter", "addAttributeToSelect",
    "addAttributeToSort", "addFilter", "setField", "setOrder", "addOrder", "order", "group", "columns",
    "from", "join", "joinLeft", "joinInner", "joinAttribute", "load", "loadByAttribute",
    "getColumnValues", "getItemByColumnValue", "getAttributeRawValue",
];
/// Past this many files, naming every receiver is only worth its time with a model to compare.
const MOST_RESOLVED_FILES: usize = 150;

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
}

fn run(shop: &Shop<'_>, args: Args) -> Result<DataFlow> {
    let given = args.attribute_key.trim().replace('`', "");
    let (mut focus, key) = match given.split_once('.') {
        Some((table, column)) if shop.snapshot.get(&DB_TABLES, table)?.is_some() => {
            (Focus::on_table(shop, table)?, column.to_owned())
        }
        _ => (Focus::default(), key_of(shop, &given)?),
    };
    if let Some(model) = &args.model_class {
        focus = focus.on_model(shop, model)?;
    }
    let uses = Uses::of(shop, &key)?;
    let accessors =
        ACCESSORS.map(|(group, prefix)| (group, format!("{prefix}{}", key.replace('_', ""))));
    let mut callers = Vec::new();
    for (_, name) in &accessors {
        callers.extend(shop.snapshot.files_with(Index::Call, name, Scope::Production)?);
    }
    callers.sort_by_key(|file| (!file.class.own, &file.file.path));
    callers.dedup_by_key(|file| &file.file.path);

    let resolves = !focus.is_everything() || callers.len() <= MOST_RESOLVED_FILES;
    let tracer = Tracer { shop, focus: &focus, resolves };
    let mut found = references::each(&callers, |file| tracer.accessors_in(file, &accessors))?;
    let sites = uses.sites().collect_vec();
    found.extend(sites.into_par_iter().map(|site| tracer.at(site)).collect::<Result<Vec<_>>>()?);
    let left_out = found.iter().filter(|it| it.is_none()).count();

    let mut found = found.into_iter().flatten().collect_vec();
    found.extend(declared(shop, &key, &focus)?);
    let is_listed =
        |name: &str| ["db_schema.xml", "fieldset.xml", "extension_attributes.xml"].contains(&name);
    found.extend(
        uses.xml.iter().filter(|it| !is_listed(it.file.name())).map(|it| (XML, it.reference())),
    );
    found.extend(references::scripts::quoting(shop, &key)?.into_iter().map(|it| (XML, it)));
    found.extend(uses.declarations.iter().map(|it| (OTHERS, it.reference())));
    if found.is_empty() && left_out == 0 {
        return Err(ToolError::unknown("key or column", &key, shop.snapshot.keys(&COLUMN_TABLES)?));
    }
    Ok(DataFlow {
        groups: Groups::new(shop, found, args.paging)?,
        key,
        models: focus.models,
        left_out,
    })
}

/// `grand_total` for `getGrandTotal()` or `grandTotal`, unless the code has that very string.
fn key_of(shop: &Shop<'_>, given: &str) -> Result<String> {
    let name = given.trim_end_matches("()");
    let field = ACCESSORS.iter().find_map(|(_, prefix)| {
        name.strip_prefix(prefix).filter(|rest| rest.starts_with(char::is_uppercase))
    });
    let is_key = || Ok::<_, ToolError>(Uses::of(shop, name)?.sites().next().is_some());
    if field.is_none() && (!name.contains(char::is_uppercase) || is_key()?) {
        return Ok(name.to_owned());
    }
    let letters = field.unwrap_or(name).chars();
    let spread = letters.flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c]));
    Ok(String::from_iter(spread).trim_start_matches('_').to_ascii_lowercase())
}

/// `None` stands for a call on a class that was not asked about.
type Traced = Option<(Group, Reference)>;

struct Tracer<'a> {
    shop: &'a Shop<'a>,
    focus: &'a Focus,
    resolves: bool,
}

impl Tracer<'_> {
    fn accessors_in(
        &self,
        file: FileRef<'_>,
        accessors: &[(Group, String)],
    ) -> Result<Vec<Traced>> {
        self.shop.check_time()?;
        let code = file.facts(&CODE)?;
        let mut found = Vec::new();
        for (group, name) in accessors {
            for (body, call) in code.calls_of(name).filter(|(_, it)| it.kind == CallKind::Method) {
                let reference =
                    Reference::in_body(file, &code, body, call.line, format!("{}()", call.name));
                found.push(self.on_receiver(*group, reference, &code, body, call)?);
            }
        }
        Ok(found)
    }

    fn at(&self, site: Site<'_>) -> Result<Traced> {
        let reference = site.reference(site.describe());
        let is_key = matches!(site.usage, Usage::ArrayKey | Usage::KeyWritten);
        let (call, is_sql) = (site.call(), matches!(site.spelling, Spelling::Sql(_)));
        let keyed = call.filter(|_| site.usage != Usage::ArrayValue && !is_sql).and_then(|call| {
            let (group, ..) = KEYED.iter().find(|(_, position, names)| {
                names.contains(&call.name.as_str()) && site.is_in(call.argument(*position))
            })?;
            Some((*group, call))
        });
        if let Some((group, call)) = keyed {
            return self.on_receiver(group, reference, site.code, site.body, call);
        }
        let group = match call {
            Some(call) if queries::stores(call) && is_key && !is_sql => WRITERS,
            Some(call) if SAVING.contains(&call.name.as_str()) => WRITERS,
            _ if is_sql && site.code.text(site.value).is_some_and(queries::is_writing) => WRITERS,
            Some(call) if QUERYING.contains(&call.name.as_str()) => READERS,
            _ if is_sql => READERS,
            _ => return Ok(Some((OTHERS, reference))),
        };
        Ok(Some((if self.focus.is_near(&reference) { group } else { uncertain(group) }, reference)))
    }

    fn on_receiver(
        &self,
        group: Group,
        mut reference: Reference,
        code: &Code,
        body: &Body,
        call: &Call,
    ) -> Result<Traced> {
        if !self.resolves {
            return Ok(Some((group, reference)));
        }
        let context = Context::new(code, body).in_file(&reference.place.file);
        let mut related = Vec::new();
        for object in receivers(self.shop).of_call(context, call)? {
            related.push((self.focus.relation(self.shop, &object.class)?, object.class));
        }
        let Some((relation, class)) = related.into_iter().min_by_key(|(relation, _)| *relation)
        else {
            let group = if self.focus.is_everything() { group } else { uncertain(group) };
            return Ok(Some((group, reference)));
        };
        reference.usage += &format!(" on {}", short_name(&class));
        Ok(match relation {
            Relation::Same => Some((group, reference)),
            Relation::Possible => Some((uncertain(group), reference)),
            Relation::Other => None,
        })
    }
}

fn uncertain(group: Group) -> Group {
    if group == WRITERS { MAY_WRITE } else { MAY_READ }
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
        let Self { groups, key, models, left_out } = self;
        let (writers, readers) = (groups.count(WRITERS), groups.count(READERS));
        let of = match &models[..] {
            [] => "on any class (modelClass or table.column narrows it)".to_owned(),
            models => format!("of {}", models.join(", ")),
        };
        let (writers, readers) = (counted(writers, "writer"), counted(readers, "reader"));
        out.line(format_args!("{key} {of}: {writers} and {readers} outside tests."));
        if *left_out > 0 {
            out.line(format_args!("Left out: {} on other classes.", counted(*left_out, "call")));
        }
        out.line("Whole arrays, as in addData($posted), write keys without naming them.");
        groups.render(out);
    }
}
