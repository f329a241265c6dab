//! Errors of the database, against the declared schema.

use itertools::Itertools;
use magesnap_format::records::indexer::VIEWS;
use magesnap_format::records::schema::{
    ABSENT_TABLES, COLUMN_TABLES, DB_TABLES, DbTable, KEY_TABLES,
};
use magesnap_format::records::sql;

use crate::diagnosis::case::{Case, Diagnosis, Question};
use crate::{Result, near};

const UPGRADE: &str = "Run `bin/magento setup:upgrade`.";

/// The name without its database, and then without its first word, which may be a table prefix.
fn unprefixed(written: &str) -> impl Iterator<Item = &str> {
    let name = written.rsplit('.').next().unwrap_or(written);
    [name].into_iter().chain(name.split_once('_').map(|(_, rest)| rest))
}

fn declared(case: &Case<'_>, written: &str) -> Result<Option<DbTable>> {
    let mut tables = unprefixed(written).map(|name| case.shop.snapshot.get(&DB_TABLES, name));
    Ok(tables.find_map(Result::transpose).transpose()?)
}

pub fn missing_table(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let snapshot = case.shop.snapshot;
    for name in unprefixed(&names[0]) {
        let view =
            name.strip_suffix("_cl").map(|id| snapshot.get(&VIEWS, id)).transpose()?.flatten();
        let (cause, fix, place) = if let Some(table) = snapshot.get(&DB_TABLES, name)? {
            (format!("{name} is declared, but the database lacks it."), UPGRADE, table.place)
        } else if let Some(ignored) =
            snapshot.get(&ABSENT_TABLES, name)?.into_iter().flatten().next()
        {
            let fix = "Enable what declares it and run `bin/magento setup:upgrade`, or remove what uses it.";
            (
                format!("The declaration of {name} takes no effect ({}).", ignored.reason),
                fix,
                ignored.place,
            )
        } else if let Some(view) = view {
            let fix = "Set its indexer to `realtime` and back to `schedule` with `bin/magento indexer:set-mode`.";
            (format!("{name} is the changelog of the view {}.", view.id), fix, view.place)
        } else {
            continue;
        };
        let mut diagnosis = Diagnosis::new(cause, fix);
        diagnosis.fact("declared", place);
        return Ok(diagnosis.asking(Question::Table(name.to_owned())));
    }
    let name = unprefixed(&names[0]).next().unwrap_or_default();
    let mut diagnosis = Diagnosis::new(
        format!("No db_schema.xml declares {name}."),
        "Correct the name, or declare the table. Indexers make tables and views for each store or stock: \
         for those run `bin/magento indexer:reindex`.",
    );
    diagnosis.names("Similar tables", near::matches(name, snapshot.keys(&DB_TABLES)?));
    Ok(diagnosis.asking(Question::Table(name.to_owned())))
}

/// The declared tables of the query that Magento adds to the message.
fn queried(case: &Case<'_>) -> Result<Vec<DbTable>> {
    let query = case.report.message.split_once("query was: ").map_or("", |(_, query)| query);
    let names = sql::words(query).into_iter().filter(|it| it.keyword.is_some()).map(|it| it.text);
    names.unique().map(|name| declared(case, name)).flatten_ok().collect()
}

pub fn missing_column(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let name = names[0].rsplit('.').next().unwrap_or_default();
    let queried = queried(case)?;
    let holders = case.shop.snapshot.get(&COLUMN_TABLES, name)?.unwrap_or_default();
    let wrong = "Correct the name or its alias, or declare the column in db_schema.xml. An EAV attribute is \
                 no column: use `addAttributeToSelect` or `addAttributeToFilter`.";
    let found = queried.iter().find_map(|table| Some((table, table.column(name)?)));
    let mut diagnosis = match found {
        Some((table, _)) => Diagnosis::new(
            format!(
                "{}.{name} is declared, so the database is behind or the alias is another table's.",
                table.name
            ),
            UPGRADE,
        ),
        None if holders.is_empty() => {
            Diagnosis::new(format!("No declared table has a column {name}."), wrong)
        }
        None if queried.is_empty() => Diagnosis::new(
            format!("The queried table lacks {name}, or the database is behind."),
            format!("{UPGRADE} {wrong}"),
        ),
        None => Diagnosis::new(format!("No table of the query has a column {name}."), wrong),
    };
    if let Some((_, column)) = found {
        diagnosis.fact("declared", column.place.clone());
    } else {
        for table in &queried {
            diagnosis.fact(format!("the query has {}", table.name), table.place.clone());
            diagnosis.names(
                "Its similar columns",
                near::matches(name, table.columns.iter().map(|it| &it.name)),
            );
        }
    }
    diagnosis.names("Tables that have it", holders);
    Ok(diagnosis.asking(Question::Column(name.to_owned())))
}

pub fn ambiguous_column(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let name = &names[0];
    let mut diagnosis = Diagnosis::new(
        format!("Several tables of the query have a column {name}."),
        format!(
            "Qualify it where the join is added: `addFilterToMap('{name}', 'main_table.{name}')`."
        ),
    );
    for table in queried(case)? {
        if let Some(column) = table.column(name) {
            diagnosis.fact(format!("{}.{name}", table.name), column.place.clone());
        }
    }
    Ok(diagnosis)
}

pub fn violated_key(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let key = names[0].rsplit('.').next().unwrap_or_default();
    let table = match case.shop.snapshot.get(&KEY_TABLES, key)? {
        Some(name) => declared(case, &name)?,
        None => queried(case)?.into_iter().next(),
    };
    let mut diagnosis = Diagnosis::new(
        format!("A row breaks the key {key}."),
        "For a unique key, find the row that has these values already. For a foreign key, the row that \
         is referred to must exist first.",
    );
    let Some(table) = table else { return Ok(diagnosis) };
    for index in table.indexes.into_iter().filter(|index| index.name == key) {
        diagnosis.fact(
            format!("{} on {} ({})", index.kind, table.name, index.columns.join(", ")),
            index.place,
        );
    }
    for it in table.foreign_keys.into_iter().filter(|it| it.name == key) {
        let text = format!(
            "{}.{} refers to {}.{}",
            it.table, it.column, it.reference_table, it.reference_column
        );
        diagnosis.fact(text, it.place);
    }
    Ok(diagnosis.asking(Question::Table(table.name.clone())))
}
