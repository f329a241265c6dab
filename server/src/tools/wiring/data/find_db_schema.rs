//! `find_db_schema`: a table as declarative schema would create it.

use itertools::Itertools;
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::schema::{TableColumn, refusals, without_database};
use magesnap_analysis::{Result, Shop, schema};
use magesnap_format::records::place::Place;
use magesnap_format::records::schema::{Column, DbIndex, DbTable, ForeignKey, IndexKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Paging, Text, counted, json, labelled};
use crate::listing::{Entry, Found, Listing};
use crate::tool::Tool;

const LISTED_REFERENCES: usize = 40;
const COLUMNS_PER_LINE: usize = 12;

pub fn tool() -> Tool {
    let description = "A table's merged columns, keys under their real names, and foreign keys both ways. For code that uses it: find_table_usage.";
    Tool::new("find_db_schema", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A table, a part of its name, `table.column`, a column, or the name of a key.
    pub table_name: String,
    #[serde(flatten)]
    pub paging: Paging,
}

json::objects! { TableColumn { table, ..column, indexes, foreign_keys } }

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Listing> {
    let query = Query::new(&args.table_name.replace('`', ""), None);
    let name = without_database(shop, &query.text.to_ascii_lowercase())?.to_owned();
    let mut found = Found::default();
    let (table_name, column) = name.split_once('.').unwrap_or((&name, ""));
    found.warnings = refusals(shop, table_name)?;
    found.ineffective = schema::absent_table(shop, table_name)?;

    if let Some(table) = schema::table(shop, table_name)? {
        if let Some(column) = TableColumn::find(&table, column) {
            found.add(Fit::Exact, column);
        } else {
            if !column.is_empty() {
                let near = schema::near_columns(shop, table_name, column)?.join(", ");
                let near = labelled(" Similar: ", Some(&*near).filter(|it| !it.is_empty()));
                found.notes.push(format!("It has no column `{column}`.{near}"));
            }
            found.add(Fit::Exact, table);
        }
    } else if let Some(table) = schema::table_with_key(shop, &name)? {
        found.add(Fit::Exact, table);
    } else {
        for (fit, name) in found.fitting(&query, schema::table_names(shop)?) {
            schema::table(shop, name)?.into_iter().for_each(|table| found.add(fit, table));
        }
        schema::columns_named(shop, &name)?.into_iter().for_each(|it| found.add(Fit::Text, it));
    }
    if found.is_empty() && found.ineffective.is_empty() && name.contains('_') {
        let note = "No db_schema.xml declares it. Setup code and indexers create tables too; \
                    find_table_usage finds those.";
        found.notes.push(note.to_owned());
    }
    found.into_listing("table", &query, args.paging)
}

impl Entry for TableColumn {
    fn summary(&self, out: &mut Text) {
        out.fact(format_args!("{}.{}", self.table, described(&self.column)), &self.column.place);
    }

    fn detail(&self, out: &mut Text) {
        self.column.comment.iter().for_each(|comment| out.line(format_args!("\"{comment}\"")));
        self.column.changed_at.iter().for_each(|place| out.fact("changed", place));
        self.indexes.iter().for_each(|index| write_index(index, "", out));
        out.some(&self.foreign_keys, LISTED_REFERENCES, |out, key| {
            write_reference(key, &self.table, out)
        });
    }
}

impl Entry for DbTable {
    fn summary(&self, out: &mut Text) {
        let of = labelled(" of ", self.module.as_deref());
        let comment = labelled(": ", self.comment.as_deref());
        let columns = counted(self.columns.len(), "column");
        out.fact(format_args!("{}{of}, {columns}{comment}", self.name), &self.place);
    }

    fn detail(&self, out: &mut Text) {
        if self.resource != "default" || self.engine != "innodb" {
            out.line(format_args!("engine {}, connection {}", self.engine, self.resource));
        }
        let added = |module: &Option<String>| {
            labelled(", added by ", module.as_deref().filter(|_| *module != self.module))
        };
        if out.is_terse() {
            let columns = self
                .columns
                .iter()
                .map(|it| format!("{} {}{}", it.name, it.definition, added(&it.module)));
            (&columns.chunks(COLUMNS_PER_LINE))
                .into_iter()
                .for_each(|mut row| out.line(row.join(", ")));
            let keys = self.foreign_keys.iter().map(|it| {
                format!(
                    "{} -> {}.{} (on delete {})",
                    it.column, it.reference_table, it.reference_column, it.on_delete
                )
            });
            out.list("foreign keys:", keys);
            let keys =
                self.indexes.iter().map(|it| format!("{} ({})", it.kind, it.columns.join(", ")));
            out.list("keys:", keys);
            let others = self.referenced_by.iter().map(|it| &it.table).unique().collect_vec();
            out.abridged_list("referenced by:", &others, COLUMNS_PER_LINE);
            return out.ineffective(&self.ineffective);
        }
        // The keys of a very wide table matter more than its last columns.
        out.within(out.room() * 3 / 5, |out| {
            out.section("columns:", &self.columns, |out, column| {
                out.fact(described(column) + &added(&column.module), &column.place);
                let elsewhere = |place: &&Place| place.file != column.place.file;
                let mut changes = column.changed_at.iter().filter(elsewhere);
                out.nested(|out| changes.by_ref().for_each(|place| out.fact("changed", place)));
            });
        });
        out.section("keys:", &self.indexes, |out, it| write_index(it, &added(&it.module), out));
        out.section("foreign keys:", &self.foreign_keys, |out, key| {
            let ForeignKey { column, reference_table, reference_column, on_delete, .. } = key;
            let name = named(&key.name, &key.reference_id) + &added(&key.module);
            let target = format!("{reference_table}.{reference_column}");
            out.fact(
                format_args!("{column} -> {target}, on delete {on_delete}: {name}"),
                &key.place,
            );
        });
        out.ineffective(&self.ineffective);
        let heading = format!("referenced by {}:", counted(self.referenced_by.len(), "key"));
        out.short_section(heading, &self.referenced_by, LISTED_REFERENCES, |out, key| {
            write_reference(key, &self.name, out);
        });
    }
}

fn described(column: &Column) -> String {
    let null = if column.nullable { "" } else { " not null" };
    let identity = if column.identity { " auto_increment" } else { "" };
    let default = column.default.as_deref().map(|it| if it.is_empty() { "''" } else { it });
    format!(
        "{} {}{null}{identity}{}",
        column.name,
        column.definition,
        labelled(" default ", default)
    )
}

fn write_index(index: &DbIndex, remark: &str, out: &mut Text) {
    let name = match index.kind {
        IndexKind::Primary => String::new(),
        _ => format!(": {}", named(&index.name, &index.reference_id)),
    };
    out.fact(
        format_args!("{} ({}){name}{remark}", index.kind, index.columns.join(", ")),
        &index.place,
    );
}

/// The name of the table that was asked about, `own`, is left out.
fn write_reference(key: &ForeignKey, own: &str, out: &mut Text) {
    let ForeignKey { table, column, reference_table, reference_column, on_delete, place, .. } = key;
    let [from, to] =
        [(table, column), (reference_table, reference_column)].map(|(table, column)| {
            if table == own { column.clone() } else { format!("{table}.{column}") }
        });
    out.fact(format_args!("{from} -> {to}, on delete {on_delete}"), place);
}

fn named(name: &str, reference_id: &str) -> String {
    if name == reference_id {
        name.to_owned()
    } else {
        format!("{name} (referenceId {reference_id})")
    }
}
