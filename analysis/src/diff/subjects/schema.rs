//! Tables, columns and keys.

use itertools::Itertools;
use magesnap_format::records::schema::{Column, DB_TABLES, DbTable, IndexKind, SCHEMA};

use crate::Result;
use crate::diff::change::{Action, Change, Kind, Reason};
use crate::diff::effects::{self, Describe, Effect, Effects, labelled};
use crate::diff::side::Side;

/// Within a row, each type holds every value of those before it, if it has the digits.
const WIDENINGS: &[&[&str]] = &[
    &[
        "boolean",
        "tinyint",
        "smallint",
        "int",
        "bigint",
        "decimal",
        "varchar",
        "text",
        "mediumtext",
        "longtext",
    ],
    &["char", "varchar", "text", "mediumtext", "longtext"],
    &["json", "longtext"],
    &["varbinary", "blob", "mediumblob", "longblob"],
    &["boolean", "tinyint", "smallint", "float", "double"],
    &["int", "double"],
    &["timestamp", "datetime"],
    &["date", "datetime"],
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
    Ok(match (change.kind, change.action) {
        (Kind::Table | Kind::Column, Action::Removed) => change.because(Reason::DataDropped),
        (Kind::Column, Action::Changed) => {
            let both = column(old, &change.subject)?.zip(column(new, &change.subject)?);
            match both.is_some_and(|(old, new)| holds_less(&old, &new)) {
                true => change.because(Reason::ValuesMayNotFit),
                false => change,
            }
        }
        _ => change,
    })
}

fn column(side: &Side<'_>, subject: &str) -> Result<Option<Column>> {
    let Some((table, name)) = subject.split_once('.') else { return Ok(None) };
    Ok(side.snapshot.get(&DB_TABLES, table)?.and_then(|table| table.column(name).cloned()))
}

fn holds_less(old: &Column, new: &Column) -> bool {
    if old.nullable && !new.nullable || is_unsigned(new) && !is_unsigned(old) {
        return true;
    }
    let ((old_whole, old_scale), (new_whole, new_scale)) = (digits(old), digits(new));
    let is_shorter = match new.kind.as_str() {
        // A number's sign and point take a character each.
        "varchar" if !old.kind.ends_with("char") => {
            new_whole < old_whole.saturating_add(old_scale).saturating_add(2)
        }
        _ => new_whole < old_whole || new_scale < old_scale,
    };
    if old.kind == new.kind {
        // Only an integer pays for its sign with half of its range.
        return is_shorter || old.kind.ends_with("int") && is_unsigned(old) != is_unsigned(new);
    }
    let after_old = |row: &&'static [&str]| row.iter().skip_while(|kind| **kind != old.kind);
    let is_wider = WIDENINGS.iter().flat_map(after_old).any(|kind| *kind == new.kind);
    // A type such as `text` states no length.
    !is_wider || (is_shorter && new_whole > 0)
}

fn is_unsigned(column: &Column) -> bool {
    column.definition.ends_with("unsigned")
}

/// The length, or the digits before and after the point.
fn digits(column: &Column) -> (i64, i64) {
    let mut numbers =
        column.definition.split(['(', ',', ')']).filter_map(|it| it.parse::<i64>().ok());
    let size = match column.kind.as_str() {
        "boolean" | "tinyint" => 3,
        "smallint" => 5,
        "int" => 10,
        "bigint" => 19 + i64::from(is_unsigned(column)),
        _ => numbers.next().unwrap_or(0),
    };
    let scale = numbers.next().unwrap_or(0);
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
            let reason = (!is_plain).then_some(Reason::NewConstraint);
            let effect = Effect { reason, ..Effect::new(words, &index.place) };
            effects.push(format!("{}.{}", table.name, index.name), effect);
        }
        for key in &table.foreign_keys {
            let target = format!("{}.{}", key.reference_table, key.reference_column);
            let words = format!("{} refers to {target}, on delete {}", key.column, key.on_delete);
            let effect =
                Effect { reason: Some(Reason::NewConstraint), ..Effect::new(words, &key.place) };
            effects.push(format!("{}.{}", table.name, key.name), effect);
        }
    }
    Ok(())
}
