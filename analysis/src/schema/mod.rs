//! Tables as declarative schema would create them, their triggers, and what is copied between them.

mod fieldsets;
mod triggers;

use itertools::Itertools;
use magesnap_format::records::finding::{Finding, Severity};
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::schema::{
    ABSENT_TABLES, COLUMN_TABLES, Column, DB_TABLES, DbIndex, DbTable, ForeignKey, KEY_TABLES,
    SCHEMA,
};

pub use self::fieldsets::{fieldsets, likeliest_table};
pub use self::triggers::{TriggerGroup, triggers};
use crate::{Result, Shop, near};

pub fn table(shop: &Shop<'_>, name: &str) -> Result<Option<DbTable>> {
    Ok(shop.snapshot.get(&DB_TABLES, name)?)
}

pub fn table_names<'a>(shop: &Shop<'a>) -> Result<Vec<&'a str>> {
    Ok(shop.snapshot.keys(&DB_TABLES)?)
}

/// The declarations of a table that is disabled, or whose module is off.
pub fn absent_table(shop: &Shop<'_>, name: &str) -> Result<Vec<Ineffective>> {
    Ok(shop.snapshot.get(&ABSENT_TABLES, name)?.unwrap_or_default())
}

/// By the real name of an index or a constraint.
pub fn table_with_key(shop: &Shop<'_>, name: &str) -> Result<Option<DbTable>> {
    let owner = shop.snapshot.get(&KEY_TABLES, name.to_ascii_uppercase())?;
    owner.map_or(Ok(None), |owner| table(shop, &owner))
}

pub fn columns_named(shop: &Shop<'_>, name: &str) -> Result<Vec<TableColumn>> {
    let mut columns = Vec::new();
    for owner in shop.snapshot.get(&COLUMN_TABLES, name)?.unwrap_or_default() {
        columns.extend(table(shop, &owner)?.and_then(|table| TableColumn::find(&table, name)));
    }
    Ok(columns)
}

/// What a `table.column` that does not exist may mean: similar columns of that table, and that
/// column in tables with similar names, or else in any table.
pub fn near_columns(shop: &Shop<'_>, table_name: &str, column: &str) -> Result<Vec<String>> {
    let own = table(shop, table_name)?;
    let mut similar = Vec::new();
    if let Some(DbTable { columns, .. }) = &own {
        let names = || columns.iter().map(|it| &it.name);
        similar = near::matches(column, names());
        // `date_created` is no slip of the fingers for `created_at`, but shares a word with it.
        let shares_word = |name: &&String| {
            name.split('_').any(|word| word.len() > 3 && column.split('_').contains(&word))
        };
        if similar.is_empty() {
            similar.extend(names().filter(shares_word).take(near::SUGGESTIONS).cloned());
        }
    }
    let owners = shop.snapshot.get(&COLUMN_TABLES, column)?.unwrap_or_default();
    let mut tables = near::matches(table_name, &owners);
    if tables.is_empty() && own.is_some() {
        tables.extend(owners.into_iter().take(near::SUGGESTIONS));
    }
    let similar = similar.iter().map(|name| format!("{table_name}.{name}"));
    Ok(similar.chain(tables.iter().map(|name| format!("{name}.{column}"))).collect())
}

/// A column, with the keys that it is part of.
pub struct TableColumn {
    pub table: String,
    pub column: Column,
    pub indexes: Vec<DbIndex>,
    pub foreign_keys: Vec<ForeignKey>,
}

/// MySQL's messages put the database before a table, as in `shop.sales_order`.
pub fn without_database<'n>(shop: &Shop<'_>, name: &'n str) -> Result<&'n str> {
    let Some((first, rest)) = name.split_once('.') else { return Ok(name) };
    let second = rest.split('.').next().unwrap_or(rest);
    let tables = shop.snapshot.keys(&DB_TABLES)?;
    Ok(if !tables.contains(&first) && tables.contains(&second) { rest } else { name })
}

/// The files that Magento rejects, and the faults for which Magento would not create `table`.
pub fn refusals(shop: &Shop<'_>, table: &str) -> Result<Vec<Finding>> {
    let mut findings = shop.snapshot.findings_of(SCHEMA)?;
    findings.retain(|finding| {
        finding.severity == Severity::Error
            && finding.message.split([' ', '.', ',']).any(|word| word == table)
    });
    Ok([shop.snapshot.rejected_files(SCHEMA, &["db_schema.xml"], None)?, findings].concat())
}

impl TableColumn {
    pub fn find(table: &DbTable, name: &str) -> Option<Self> {
        let indexes = table.indexes.iter().filter(|it| it.columns.iter().any(|it| it == name));
        let outgoing = table.foreign_keys.iter().filter(|key| key.column == name);
        let incoming = table.referenced_by.iter().filter(|key| key.reference_column == name);
        Some(Self {
            table: table.name.clone(),
            column: table.column(name)?.clone(),
            indexes: indexes.cloned().collect(),
            foreign_keys: outgoing.chain(incoming).cloned().collect(),
        })
    }
}
