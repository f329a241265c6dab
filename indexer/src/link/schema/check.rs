//! What makes `setup:upgrade` refuse a schema, after `Declaration\ValidationRules`.

use magesnap_format::records::finding::Finding;
use magesnap_format::records::place::Place;
use magesnap_format::records::schema::{Column, DbTable, ForeignKey, IndexKind};

use super::Schema;
use super::names::LONGEST;
use crate::link::Linker;

pub const INVALID_SCHEMA: &str = "invalid-schema";
const MISSING_TABLE: &str = "missing-table";
const MISSING_COLUMN: &str = "missing-column";

pub fn run(linker: &mut Linker<'_>, schema: &Schema) {
    // A lone extension has only its own part of each table.
    if !linker.references.is_whole_shop() {
        return;
    }
    let findings = &mut linker.out.findings;
    for table in schema.tables.values() {
        findings.extend(check_table(table));
        findings.extend(table.columns.iter().filter_map(|column| check_column(table, column)));
        findings.extend(check_indexes(table));
        findings.extend(table.foreign_keys.iter().filter_map(|key| check_key(schema, table, key)));
    }
}

/// Magento passes these on to the database, which refuses them.
fn check_table(table: &DbTable) -> Option<Finding> {
    let columns = table.columns.iter().map(|column| (&column.name, &column.place));
    let mut names = [(&table.name, &table.place)].into_iter().chain(columns);
    let (place, fault) =
        if let Some((name, place)) = names.find(|it| it.0.chars().count() > LONGEST) {
            (place, format!("{name} is longer than the {LONGEST} characters that MySQL allows"))
        } else {
            let second = table.columns.iter().filter(|column| column.identity).nth(1)?;
            (&second.place, format!("{}.{} is a second identity column", table.name, second.name))
        };
    Some(refusal(INVALID_SCHEMA, place, fault))
}

fn check_column(table: &DbTable, column: &Column) -> Option<Finding> {
    // Magento looks no further once one such column has an index.
    let is_served = || table.columns.iter().any(|it| it.identity && is_indexed(table, &it.name));
    let fault = if column.identity && !is_served() {
        "is an identity column without an index"
    } else if has_excess_scale(column) {
        "has a scale above its precision"
    } else {
        return None;
    };
    Some(refusal(INVALID_SCHEMA, &column.place, format!("{}.{} {fault}", table.name, column.name)))
}

fn has_excess_scale(column: &Column) -> bool {
    let numbers = column.definition.split(['(', ',', ')']).filter_map(|it| it.parse::<u32>().ok());
    matches!(Vec::from_iter(numbers)[..], [precision, scale] if scale > precision)
}

fn check_indexes(table: &DbTable) -> Vec<Finding> {
    let mut findings = Vec::new();
    for index in &table.indexes {
        if index.columns.is_empty() {
            let fault = format!("the key {} of {} has no column", index.reference_id, table.name);
            findings.push(refusal(INVALID_SCHEMA, &index.place, fault));
        }
        for name in &index.columns {
            let (rule, fault) = match table.column(name) {
                None => (MISSING_COLUMN, "does not exist"),
                Some(column) if column.nullable && index.kind == IndexKind::Primary => {
                    (INVALID_SCHEMA, "is nullable")
                }
                Some(_) => continue,
            };
            let message =
                format!("the key {} uses {}.{name}, which {fault}", index.reference_id, table.name);
            findings.push(refusal(rule, &index.place, message));
        }
    }
    findings
}

fn check_key(schema: &Schema, table: &DbTable, key: &ForeignKey) -> Option<Finding> {
    let refuse = |rule, fault: String| {
        let subject = format!("the foreign key on {}.{}", table.name, key.column);
        Some(refusal(rule, &key.place, format!("{subject} {fault}")))
    };
    let Some(column) = table.column(&key.column) else {
        return refuse(MISSING_COLUMN, "is on a column that does not exist".to_owned());
    };
    let Some(target) = schema.tables.get(&key.reference_table) else {
        let why = match schema.absent.get(&key.reference_table).and_then(|it| it.first()) {
            Some(ignored) => format!("is not in effect ({} at {})", ignored.reason, ignored.place),
            None => "no db_schema.xml declares".to_owned(),
        };
        return refuse(MISSING_TABLE, format!("refers to {}, which {why}", key.reference_table));
    };
    let refers = format!("refers to {}.{}, which", target.name, key.reference_column);
    match target.column(&key.reference_column) {
        None => refuse(MISSING_COLUMN, format!("{refers} does not exist")),
        Some(other) if !is_indexed(target, &other.name) => {
            refuse(INVALID_SCHEMA, format!("{refers} has no index"))
        }
        Some(other) if !is_alike(column, other) => {
            let fault = format!("{refers} is {} and not {}", other.definition, column.definition);
            refuse(INVALID_SCHEMA, fault)
        }
        Some(_) if key.on_delete == "SET NULL" && !column.nullable => {
            refuse(INVALID_SCHEMA, "sets it to null on a delete, but it is not nullable".to_owned())
        }
        Some(_) => None,
    }
}

/// Types, signs and lengths must agree, but not precisions.
fn is_alike(column: &Column, other: &Column) -> bool {
    let is_unsigned = |column: &Column| column.definition.ends_with("unsigned");
    column.kind == other.kind
        && is_unsigned(column) == is_unsigned(other)
        && (column.definition.contains(',') || column.definition == other.definition)
}

fn is_indexed(table: &DbTable, column: &str) -> bool {
    table.indexes.iter().any(|index| index.columns.iter().any(|name| name == column))
}

fn refusal(rule: &str, place: &Place, fault: String) -> Finding {
    Finding::error(rule, place.clone(), format!("{fault}, so setup:upgrade fails"))
}
