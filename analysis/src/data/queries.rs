//! What a query does with a table, from the method of Magento's database adapter that is given it.

use magesnap_format::records::code::{Call, Usage, ValueId};
use magesnap_lookup::context::Context;
use magesnap_lookup::strings::Strings;

use crate::uses::{Site, Spelling};
use crate::{Result, Shop};

/// What a place does with a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableUse {
    /// A model, resource model or collection.
    Class,
    Write,
    Read,
    Schema,
    /// Looks its name up for a query elsewhere.
    Name,
    Xml,
    /// A constant or a property.
    Declaration,
    Other,
}

/// The methods that take a table, with the position of that argument.
#[rustfmt::skip]
const OPERATIONS: &[(TableUse, usize, &[&str])] = &[
    (TableUse::Write, 0, &[
        "insert", "insertArray", "insertForce", "insertMultiple", "insertOnDuplicate", "update",
        "delete", "truncateTable", "updateTableRow", "deleteTableRow",
    ]),
    // The adapter takes the select first and then the table, and a select takes only the table.
    (TableUse::Write, 1, &["insertFromSelect", "updateFromSelect", "deleteFromSelect"]),
    (TableUse::Write, 0, &["insertFromSelect", "insertIgnoreFromSelect", "crossUpdateFromSelect", "deleteFromSelect"]),
    (TableUse::Read, 0, &[
        "from", "join", "joinLeft", "joinInner", "joinRight", "joinCross", "joinUsing", "joinTable",
        "getTableRow",
    ]),
    (TableUse::Read, 1, &["joinField"]),
    (TableUse::Schema, 0, &[
        "newTable", "dropTable", "renameTable", "addColumn", "changeColumn", "modifyColumn",
        "dropColumn", "addIndex", "dropIndex", "dropForeignKey", "describeTable", "isTableExists",
        "tableColumnExists", "getIndexList", "getForeignKeys", "getIdxName", "getFkName",
    ]),
];
/// These run whatever SQL they are given.
const RAW: [&str; 5] = ["query", "rawQuery", "multiQuery", "exec", "run"];
/// The first words of statements. `SET` and `VALUES` open the piece after a table's name.
#[rustfmt::skip]
const VERBS: [(TableUse, &[&str]); 3] = [
    (TableUse::Write, &["INSERT", "UPDATE", "DELETE", "REPLACE", "TRUNCATE", "LOAD", "SET", "VALUES"]),
    (TableUse::Schema, &["ALTER", "CREATE", "DROP", "RENAME", "SHOW", "DESCRIBE"]),
    (TableUse::Read, &["SELECT"]),
];
/// `getTable()` may be wrapped in `getTableName()` and `quoteIdentifier()`.
const MAX_WRAPPERS: usize = 3;

/// What the body does with the table at `site`, each with a few words. It is empty where the
/// string is not seen to stand for a table.
pub fn at(shop: &Shop<'_>, site: Site<'_>) -> Result<Vec<(TableUse, String)>> {
    if let Spelling::Sql(keyword) = site.spelling {
        let Some(keyword) = keyword else { return Ok(Vec::new()) };
        let kind =
            match (keyword.as_str(), statement(site.code.text(site.value).unwrap_or_default())) {
                ("INTO" | "UPDATE" | "TRUNCATE", _) => TableUse::Write,
                ("TABLE", Some(kind)) => kind,
                ("FROM", _) if site.code.text(site.value).is_some_and(deletes) => TableUse::Write,
                _ => TableUse::Read,
            };
        return Ok(vec![(kind, format!("SQL with {keyword}"))]);
    }
    // The key in `['order' => $table]` is an alias.
    let is_whole = !matches!(site.usage, Usage::ArrayKey | Usage::KeyWritten | Usage::Part);
    match site.call().filter(|_| is_whole) {
        Some(call) if gives_name(call) && site.is_in(call.argument(0)) => after(shop, site, call),
        Some(call) => {
            Ok(Vec::from_iter(operation(site, call).map(|it| (it, format!("{}()", call.name)))))
        }
        None => Ok(Vec::new()),
    }
}

/// What the body does with the name of a table that `lookup` returns.
pub fn after(shop: &Shop<'_>, site: Site<'_>, lookup: &Call) -> Result<Vec<(TableUse, String)>> {
    let queries = site.result_of(lookup).map(|name| taking(shop, site, name)).transpose()?;
    let describe = |(group, call): (TableUse, &Call)| {
        (group, format!("{}() for {}()", lookup.name, call.name))
    };
    let mut found = Vec::from_iter(queries.into_iter().flatten().map(describe));
    if found.is_empty() {
        found.push((TableUse::Name, format!("{}()", lookup.name)));
    }
    Ok(found)
}

/// The queries of the site's body that are given `name`, which is that of a table.
pub fn taking<'a>(
    shop: &Shop<'_>,
    site: Site<'a>,
    name: ValueId,
) -> Result<Vec<(TableUse, &'a Call)>> {
    let (mut found, mut names) = (Vec::new(), vec![name]);
    for _ in 0..MAX_WRAPPERS {
        for value in std::mem::take(&mut names) {
            let site = Site { value, ..site };
            for call in site.takers(value) {
                let group = match operation(site, call) {
                    _ if gives_name(call) => {
                        names.extend(site.result_of(call));
                        continue;
                    }
                    None if RAW.contains(&call.name.as_str()) => raw(shop, site, call)?,
                    None if call.name.starts_with("fetch") => TableUse::Read,
                    None => continue,
                    Some(group) => group,
                };
                found.push((group, call));
            }
        }
    }
    Ok(found)
}

fn gives_name(call: &Call) -> bool {
    let name = call.name.trim_start_matches('_');
    name == "quoteIdentifier"
        || (name.starts_with("get") && (name.ends_with("Table") || name.ends_with("TableName")))
}

fn operation(site: Site<'_>, call: &Call) -> Option<TableUse> {
    let fits = |(_, position, names): &&(TableUse, usize, &[&str])| {
        names.contains(&call.name.as_str()) && site.is_in(call.argument(*position))
    };
    OPERATIONS.iter().find(fits).map(|(group, ..)| *group)
}

/// Whether it is a method that stores rows.
pub fn stores(call: &Call) -> bool {
    call.name.starts_with("insert") || matches!(call.name.as_str(), "update" | "updateTableRow")
}

/// Whether the body stores the rows of a select, whose column names are then those that it writes.
pub fn stores_select(site: Site<'_>) -> bool {
    let stores = |name: &str| name.ends_with("FromSelect") && !name.starts_with("delete");
    site.body.calls.iter().any(|call| stores(&call.name))
}

/// SQL that cannot be read here may do anything, so it is not taken for a read.
fn raw(shop: &Shop<'_>, site: Site<'_>, call: &Call) -> Result<TableUse> {
    let texts =
        Strings::new(&shop.types).resolve(Context::new(site.code, site.body), call.argument(0))?;
    let kinds = texts.iter().filter_map(|sql| statement(sql));
    Ok(kinds.min_by_key(|kind| *kind as u8).unwrap_or(TableUse::Name))
}

pub fn is_writing(sql: &str) -> bool {
    statement(sql) == Some(TableUse::Write) || sql.to_ascii_uppercase().contains("KEY UPDATE")
}

fn deletes(sql: &str) -> bool {
    verb(sql).eq_ignore_ascii_case("DELETE")
}

fn statement(sql: &str) -> Option<TableUse> {
    let is_its = |known: &&str| known.eq_ignore_ascii_case(verb(sql));
    VERBS.iter().find(|(_, verbs)| verbs.iter().any(is_its)).map(|(kind, _)| *kind)
}

fn verb(sql: &str) -> &str {
    sql.trim_start_matches(['(', '`']).split_whitespace().next().unwrap_or_default()
}
