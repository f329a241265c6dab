//! `db_schema.xml`: the tables that `Declaration\SchemaBuilder` makes of the merged files.

mod check;
pub mod names;
mod table;

use std::collections::BTreeMap;

use magesnap_format::Result;
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::schema::{
    ABSENT_TABLES, COLUMN_TABLES, DB_TABLES, DbTable, IndexKind, KEY_TABLES, SCHEMA,
};
use magesnap_lookup::etc;

use super::dom::Node;
use super::{Linked, Linker, Sources, Stage};

pub const STAGE: Stage = Stage {
    role: SCHEMA,
    reads: |file| etc::DB_SCHEMA.reads(file),
    takes: Stage::ALL,
    after: &[],
    link,
};

#[derive(Default)]
struct Schema {
    tables: BTreeMap<String, DbTable>,
    absent: BTreeMap<String, Vec<Ineffective>>,
}

fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let mut linker = Linker::new(shop, out);
    let merged = linker.merge(&etc::DB_SCHEMA, Area::Global)?;
    let mut schema = Schema::default();
    for (name, node) in merged.root.keyed("table", "name") {
        if let Some(ignored) = node.disabled(format!("table {name}")) {
            schema.absent.insert(name.to_owned(), vec![ignored]);
        } else {
            schema.tables.insert(name.to_owned(), table::read(&mut linker, name, node));
        }
    }
    merged.switched_off("table").for_each(|node| schema.add_switched_off(node));
    schema.add_references();
    check::run(&mut linker, &schema);
    schema.store(out);
    Ok(())
}

impl Schema {
    fn add_switched_off(&mut self, node: &Node) {
        let name = node.attribute("name").unwrap_or_default();
        let Some(table) = self.tables.get_mut(name) else {
            let ignored = node.module_off(format!("table {name}"));
            return self.absent.entry(name.to_owned()).or_default().push(ignored);
        };
        table
            .ineffective
            .extend(node.children.iter().map(|part| part.module_off(table::title(part))));
    }

    fn add_references(&mut self) {
        let keys = self.tables.values().flat_map(|table| table.foreign_keys.clone());
        for key in Vec::from_iter(keys) {
            if let Some(target) = self.tables.get_mut(&key.reference_table) {
                target.referenced_by.push(key);
            }
        }
    }

    fn store(&self, out: &mut Linked) {
        let mut by_column: BTreeMap<String, Vec<String>> = BTreeMap::new();
        // Going backwards lets a table keep the keys whose names its replica shares.
        for table in self.tables.values().rev() {
            let indexes = table.indexes.iter().filter(|index| index.kind != IndexKind::Primary);
            let foreign_keys = table.foreign_keys.iter().map(|key| &key.name);
            for key in indexes.map(|index| &index.name).chain(foreign_keys) {
                out.put(&KEY_TABLES, key, &table.name);
            }
        }
        for table in self.tables.values() {
            for column in &table.columns {
                by_column.entry(column.name.clone()).or_default().push(table.name.clone());
            }
        }
        out.count("tables", self.tables.len());
        out.put_all(&DB_TABLES, &self.tables);
        out.put_all(&ABSENT_TABLES, &self.absent);
        out.put_all(&COLUMN_TABLES, &by_column);
    }
}
