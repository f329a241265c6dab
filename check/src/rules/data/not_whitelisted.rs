use itertools::Itertools;
use magesnap_analysis::edit::Edit;
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::file::WHITELIST;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::place::{Place, Span};
use magesnap_format::records::schema::{DB_TABLES, IndexKind};
use magesnap_format::records::xml::Element;
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Map, Value};

use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "not-whitelisted",
    severity: Severity::Warning,
    meaning: "`db_schema_whitelist.json` lacks a table, column or key of `db_schema.xml`",
    explanation: "`setup:upgrade` drops only what some module's whitelist names. What is missing \
        there stays in the database when it is removed, renamed or disabled, and a key that is \
        missing cannot be changed. `setup:db-declaration:generate-whitelist` adds the entries too.",
    examples: &[
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab"><column xsi:type="int" name="id"/><column xsi:type="int" name="size"/></table>
--- Lab_One/etc/db_schema_whitelist.json
{"lab": {"column": {"id": true«¦, "size": true»}}}
"#,
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab"><column xsi:type="int" name="id"/><index referenceId="ANY"><column name="id"/></index></table>
--- Lab_One/etc/db_schema_whitelist.json
{"lab": {"column": {"id": true}, "index": {"«ANY¦LAB_ID»": true}}}
"#,
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab" disabled="true"/>
--- Lab_One/etc/db_schema_whitelist.json
{"lab": {}«,¦»}
"#,
    ],
    judge: Judge::File(judge),
};

const MAX_NAMED: usize = 4;

/// The keys of an entry: a table, or a table, a kind and a name.
type Keys = Vec<String>;

/// Mirrors `Declaration\Schema\Diff\Diff::canBeRegistered`.
fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    let components = shop.snapshot.components()?;
    let module = components.of_file(file).filter(|_| file.name() == "db_schema.xml");
    let Some(module) = module.filter(|it| it.join("etc/db_schema.xml") == file.path) else {
        return Ok(());
    };
    let path = module.join(&format!("etc/{WHITELIST}"));
    let text = shop.snapshot.file(&path)?.map(|file| file.text()).transpose()?;
    let mut whitelist = match text.as_deref().map(serde_json::from_str) {
        None => Value::Null,
        Some(Ok(whitelist)) => whitelist,
        Some(Err(error)) => {
            let message =
                "this is not valid JSON, so setup:upgrade fails once it has anything to drop";
            report.warning(Place::new(path, error.line().max(1) as u32), message);
            return Ok(());
        }
    };
    let mut missing = entries(shop, file)?;
    missing.retain(|(keys, _)| !holds(&whitelist, keys));
    if !missing.is_empty() {
        let all = shop.cached(|| all_whitelists(shop))?;
        missing.retain(|(keys, _)| !all.0.iter().any(|other| holds(other, keys)));
    }
    let Some((_, place)) = missing.first() else { return Ok(()) };

    let names =
        missing.iter().map(|(keys, _)| [keys.first(), keys.get(2)].into_iter().flatten().join("."));
    let names =
        names.take(MAX_NAMED).join(", ") + if missing.len() > MAX_NAMED { " and more" } else { "" };
    let message = format!("{WHITELIST} lacks {names}, which setup:upgrade would never drop");
    missing.iter().for_each(|(keys, _)| insert(&mut whitelist, keys));
    let edit = match text {
        Some(old) => {
            Edit::Replace { file: path, span: Span::from(0..old.len()), text: written(&whitelist) }
        }
        None => Edit::Create { file: path, text: written(&whitelist) },
    };
    report.warning(place.clone(), message).with_fix(format!("add them to {WHITELIST}"), vec![edit]);
    Ok(())
}

/// What the file adds or disables.
fn entries(shop: &Shop<'_>, file: &JudgedFile<'_>) -> Result<Vec<(Keys, Place)>> {
    let mut entries = Vec::new();
    for element in file.xml()?.into_iter().flat_map(|root| root.children_named("table")) {
        let name = element.attribute("name").unwrap_or_default();
        let place = |it: &Element| file.place(it.lines.start).with_span(it.value_span("name"));
        let Some(table) = shop.snapshot.get(&DB_TABLES, name)? else {
            entries.push((vec![name.to_owned()], place(element)));
            continue;
        };
        let columns = element
            .children_named("column")
            .filter_map(|it| Some(("column", it.attribute("name")?, place(it))));
        let indexes = table.indexes.iter().map(|index| {
            let is_constraint = matches!(index.kind, IndexKind::Primary | IndexKind::Unique);
            (
                if is_constraint { "constraint" } else { "index" },
                index.name.as_str(),
                index.place.clone(),
            )
        });
        let foreign_keys =
            table.foreign_keys.iter().map(|it| ("constraint", it.name.as_str(), it.place.clone()));
        let parts = columns.chain(indexes).chain(foreign_keys).filter(|it| it.2.file == file.path);
        entries.extend(
            parts.map(|(kind, part, place)| ([name, kind, part].map(str::to_owned).into(), place)),
        );
    }
    Ok(entries)
}

fn holds(whitelist: &Value, keys: &[String]) -> bool {
    keys.iter().try_fold(whitelist, |value, key| value.get(key)).is_some_and(|it| !it.is_null())
}

fn insert(whitelist: &mut Value, keys: &[String]) {
    let entry = keys.iter().fold(whitelist, |value, key| {
        if !value.is_object() {
            *value = Map::new().into();
        }
        &mut value[key]
    });
    *entry = if keys.len() == 1 { Map::new().into() } else { true.into() };
}

/// Indented as PHP does it.
fn written(whitelist: &Value) -> String {
    let mut bytes = Vec::new();
    let mut writer = Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(b"    "));
    whitelist.serialize(&mut writer).expect("JSON can be written to memory");
    String::from_utf8_lossy(&bytes).into_owned() + "\n"
}

struct Whitelists(Vec<Value>);

/// Those of modules that are off count too.
fn all_whitelists(shop: &Shop<'_>) -> Result<Whitelists> {
    let mut all = Vec::new();
    for module in shop.snapshot.components()?.modules() {
        if let Some(file) = shop.snapshot.file(&module.join(&format!("etc/{WHITELIST}")))? {
            all.extend(serde_json::from_str::<Value>(&file.text()?));
        }
    }
    Ok(Whitelists(all))
}
