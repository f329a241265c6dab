//! Tables, columns and keys.

use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::schema::{Column, DB_TABLES, DbTable, IndexKind, SCHEMA};

use crate::diff::effects::{self, Describe, Effects, labelled};
use crate::diff::{Action, Change, Kind, Severity, Side};

/// Within a row, each type holds every value of those before it.
const WIDENINGS: [&[&str]; 4] = [
    &["boolean", "tinyint", "smallint", "int", "bigint"],
    &["char", "varchar", "text", "mediumtext", "longtext"],
    &["varbinary", "blob", "mediumblob", "longblob"],
    &["float", "double"],
];

pub fn compare(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let subjects: [(Kind, Describe); 3] =
        [(Kind::Table, tables), (Kind::Column, columns), (Kind::Key, keys)];
    let mut changes = Vec::new();
    for (kind, describe) in subjects.into_iter().filter(|_| !old.shares(new, SCHEMA)) {
        for change in effects::compare(kind, describe, old, new)? {
            changes.push(rate(change, old, new)?);
        }
    }
    Ok(changes)
}

fn rate(change: Change, old: &Side<'_>, new: &Side<'_>) -> Result<Change> {
    let is_constraint = |line: &String| line.starts_with('+') && !line.starts_with("+ index");
    Ok(match (change.kind, change.action) {
        (Kind::Table | Kind::Column, Action::Removed) => {
            change.rated(Severity::High, "destructive: setup:upgrade may drop the data")
        }
        (Kind::Column, Action::Changed) => {
            let both = column(old, &change.subject)?.zip(column(new, &change.subject)?);
            match both.is_some_and(|(old, new)| holds_less(&old, &new)) {
                true => change.rated(Severity::High, "destructive: stored values may not fit"),
                false => change,
            }
        }
        (Kind::Key, _) if change.details.iter().any(is_constraint) => {
            change.rated(Severity::Medium, "stored rows must satisfy it")
        }
        _ => change,
    })
}

fn column(side: &Side<'_>, subject: &str) -> Result<Option<Column>> {
    let Some((table, name)) = subject.split_once('.') else { return Ok(None) };
    Ok(side.snapshot.get(&DB_TABLES, table)?.and_then(|table| table.column(name).cloned()))
}

fn holds_less(old: &Column, new: &Column) -> bool {
    let is_unsigned = |column: &Column| column.definition.ends_with("unsigned");
    if old.nullable && !new.nullable || is_unsigned(new) && !is_unsigned(old) {
        return true;
    }
    let ((old_whole, old_scale), (new_whole, new_scale)) = (digits(old), digits(new));
    let is_shorter = new_whole < old_whole || new_scale < old_scale;
    if old.kind == new.kind {
        return is_shorter || is_unsigned(old) != is_unsigned(new);
    }
    let after_old = |row: &&'static [&str]| row.iter().skip_while(|kind| **kind != old.kind);
    let is_wider = WIDENINGS.iter().flat_map(after_old).any(|kind| *kind == new.kind);
    // A type such as `text` states no length.
    !is_wider || (is_shorter && new_whole > 0)
}

/// The length, or the digits before and after the point.
fn digits(column: &Column) -> (i64, i64) {
    let mut numbers =
        column.definition.split(['(', ',', ')']).filter_map(|it| it.parse::<i64>().ok());
    let (size, scale) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
    (size.saturating_sub(scale), scale)
}

fn tables(side: &Side<'_>, _: &Side<'_>, effects: &mut Effects) -> Result<()> {
    for table in side.snapshot.scan(&DB_TABLES, "")? {
        let storage = format!("{} on the connection {}", table.engine, table.resource);
        effects.add(&table.name, &table.place, [Some(storage)]);
    }
    Ok(())
}

/// A table that comes or goes stands for all its parts.
fn tables_of_both(side: &Side<'_>, other: &Side<'_>) -> Result<Vec<DbTable>> {
    let (mut tables, others) =
        (side.snapshot.scan(&DB_TABLES, "")?, other.snapshot.keys(&DB_TABLES)?);
    tables.retain(|table| others.binary_search(&&*table.name).is_ok());
    Ok(tables)
}

fn columns(side: &Side<'_>, other: &Side<'_>, effects: &mut Effects) -> Result<()> {
    for table in tables_of_both(side, other)? {
        for column in &table.columns {
            let null = if column.nullable { "null" } else { "not null" };
            let words = [
                Some(format!("{} {null}", column.definition)),
                labelled("default", column.default.as_ref()),
                column.identity.then(|| "identity".to_owned()),
            ];
            let place = column.changed_at.last().unwrap_or(&column.place);
            let subject = format!("{}.{}", table.name, column.name);
            effects.add(subject, place, [Some(words.iter().flatten().join(" "))]);
        }
    }
    Ok(())
}

fn keys(side: &Side<'_>, other: &Side<'_>, effects: &mut Effects) -> Result<()> {
    for table in tables_of_both(side, other)? {
        for index in &table.indexes {
            let is_plain = ![IndexKind::Primary, IndexKind::Unique].contains(&index.kind);
            let prefix = if is_plain { "index, " } else { "" };
            let words = format!("{prefix}{} on {}", index.kind, index.columns.join(", "));
            effects.add(format!("{}.{}", table.name, index.name), &index.place, [Some(words)]);
        }
        for key in &table.foreign_keys {
            let target = format!("{}.{}", key.reference_table, key.reference_column);
            let words = format!("{} refers to {target}, on delete {}", key.column, key.on_delete);
            effects.add(format!("{}.{}", table.name, key.name), &key.place, [Some(words)]);
        }
    }
    Ok(())
}
