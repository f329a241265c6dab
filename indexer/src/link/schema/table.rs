//! One merged `<table>`, with the defaults of the factories in `Declaration\Schema\Dto\Factories`.

use indexmap::IndexMap;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::schema::{Column, DbIndex, DbTable, ForeignKey, IndexKind};

use super::check::INVALID_SCHEMA;
use super::names;
use crate::link::Linker;
use crate::link::dom::Node;

const TYPE: &str = "xsi:type";
const INTEGERS: [&str; 4] = ["tinyint", "smallint", "int", "bigint"];
const REALS: [&str; 3] = ["decimal", "float", "double"];

pub fn read(linker: &mut Linker<'_>, name: &str, node: &Node) -> DbTable {
    let mut ineffective = Vec::new();
    let mut enabled = |element, id| {
        let mut parts = Vec::from_iter(node.keyed(element, id).into_values());
        parts.retain(|part| is_kept(linker, name, part, &mut ineffective));
        parts
    };
    let columns = enabled("column", "name").into_iter().map(column).collect();
    let (foreign, internal): (Vec<_>, Vec<_>) = enabled("constraint", "referenceId")
        .into_iter()
        .partition(|constraint| constraint.attribute(TYPE) == Some("foreign"));
    let indexes = enabled("index", "referenceId");

    // Magento holds keys by their derived names, so of two on the same columns the later stays.
    let distinct = |nodes: Vec<&Node>| {
        let indexes = nodes.into_iter().map(|node| index(name, node));
        IndexMap::<_, _>::from_iter(indexes.map(|index| (index.name.clone(), index))).into_values()
    };
    let foreign_keys = foreign.into_iter().map(|node| foreign_key(name, node));
    let foreign_keys: IndexMap<_, _> = foreign_keys.map(|key| (key.name.clone(), key)).collect();
    DbTable {
        name: name.to_owned(),
        comment: node.string("comment"),
        resource: node.attribute("resource").unwrap_or("default").to_owned(),
        engine: node.attribute("engine").unwrap_or("innodb").to_owned(),
        module: module(node),
        place: node.place(),
        columns,
        indexes: distinct(internal).chain(distinct(indexes)).collect(),
        foreign_keys: foreign_keys.into_values().collect(),
        referenced_by: Vec::new(),
        ineffective,
    }
}

/// Such as `column sku`.
pub fn title(part: &Node) -> String {
    let id = part.attribute("referenceId").or(part.attribute("name"));
    format!("{} {}", part.name, id.unwrap_or_default())
}

/// Whether the table gets a column or key. What takes no effect goes to `ineffective`.
fn is_kept(
    linker: &mut Linker<'_>,
    table: &str,
    part: &Node,
    ineffective: &mut Vec<Ineffective>,
) -> bool {
    if part.is_true("disabled") {
        ineffective.extend(part.disabled(title(part)));
        return false;
    }
    if part.name != "index" && part.attribute(TYPE).is_none() {
        if linker.references.is_whole_shop() {
            let message =
                format!("the {} of {table} has no xsi:type, so setup:upgrade fails", title(part));
            linker.report(Finding::error(INVALID_SCHEMA, part.place(), message));
        }
        return false;
    }
    let changed = part.attributes.iter().filter(|(_, value)| !value.replaced.is_empty());
    for (attribute, value) in changed.filter(|(attribute, _)| attribute != "comment") {
        let subject = format!("{attribute} of the {} in {table}", title(part));
        ineffective.extend(linker.overridden_by(value, &subject).into_iter().map(|ignored| {
            Ineffective {
                what: format!("{} {attribute}=\"{}\"", title(part), ignored.what),
                ..ignored
            }
        }));
    }
    true
}

fn column(node: &Node) -> Column {
    let kind = node.attribute(TYPE).unwrap_or_default();
    let identity = INTEGERS.contains(&kind) && node.is_true("identity");
    Column {
        name: node.string("name").unwrap_or_default(),
        kind: kind.to_owned(),
        definition: definition(node, kind),
        nullable: !identity && (node.attribute("nullable").is_none() || node.is_true("nullable")),
        identity,
        default: node.string("default"),
        comment: node.string("comment"),
        module: module(node),
        place: node.place(),
        changed_at: node.restated.iter().map(|origin| origin.place()).collect(),
    }
}

fn definition(node: &Node, kind: &str) -> String {
    let scale = node.attribute("scale").unwrap_or("0");
    let size = match (kind, node.attribute("precision")) {
        ("varchar" | "varbinary" | "char", _) => {
            format!("({})", node.attribute("length").unwrap_or("255"))
        }
        ("decimal", precision) => format!("({},{scale})", precision.unwrap_or("10")),
        ("float" | "double", Some(precision)) if precision != "0" => {
            format!("({precision},{scale})")
        }
        _ => String::new(),
    };
    let is_number = INTEGERS.contains(&kind) || REALS.contains(&kind);
    let sign = if is_number && node.is_true("unsigned") { " unsigned" } else { "" };
    format!("{kind}{size}{sign}")
}

fn index(table: &str, node: &Node) -> DbIndex {
    let kind = node.attribute(if node.name == "index" { "indexType" } else { TYPE });
    let kind = kind.and_then(IndexKind::parse).unwrap_or(IndexKind::Btree);
    let columns: Vec<_> = node.keyed("column", "name").into_keys().map(str::to_owned).collect();
    DbIndex {
        name: names::index(table, &columns, kind),
        reference_id: node.string("referenceId").unwrap_or_default(),
        kind,
        columns,
        module: module(node),
        place: node.place(),
    }
}

fn foreign_key(table: &str, node: &Node) -> ForeignKey {
    let [reference_id, column, reference_table, reference_column] =
        ["referenceId", "column", "referenceTable", "referenceColumn"]
            .map(|name| node.string(name).unwrap_or_default());
    ForeignKey {
        name: names::foreign_key(table, &column, &reference_table, &reference_column),
        reference_id,
        table: table.to_owned(),
        column,
        reference_table,
        reference_column,
        on_delete: node.attribute("onDelete").unwrap_or("CASCADE").to_owned(),
        module: module(node),
        place: node.place(),
    }
}

fn module(node: &Node) -> Option<String> {
    node.origin.module().map(str::to_owned)
}
