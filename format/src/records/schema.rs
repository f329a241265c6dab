//! The tables that declarative schema would create.

use minicbor::{Decode, Encode};

use super::ineffective::Ineffective;
use super::place::Place;
use crate::words::word_enum;
use crate::{Role, Table};

pub const SCHEMA: Role = Role("schema");

/// By name, without any table prefix.
pub const DB_TABLES: Table<DbTable> = Table::new(SCHEMA, "tables");
/// The names of the tables that have a column, by the column's name.
pub const COLUMN_TABLES: Table<Vec<String>> = Table::new(SCHEMA, "column_tables");
/// The table of each index and foreign key but the primary ones, by the key's name.
pub const KEY_TABLES: Table<String> = Table::new(SCHEMA, "key_tables");
/// Tables that are disabled, or that only modules which are off declare, by name.
pub const ABSENT_TABLES: Table<Vec<Ineffective>> = Table::new(SCHEMA, "absent_tables");

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct DbTable {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub comment: Option<String>,
    /// The connection that holds it, if `env.php` has one of that name.
    #[n(2)]
    pub resource: String,
    #[n(3)]
    pub engine: String,
    #[n(4)]
    pub module: Option<String>,
    #[n(5)]
    pub place: Place,
    #[n(6)]
    pub columns: Vec<Column>,
    /// With the primary key and the unique ones.
    #[n(7)]
    pub indexes: Vec<DbIndex>,
    #[n(8)]
    pub foreign_keys: Vec<ForeignKey>,
    /// The foreign keys that point at it.
    #[n(9)]
    pub referenced_by: Vec<ForeignKey>,
    #[n(10)]
    pub ineffective: Vec<Ineffective>,
}

impl DbTable {
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Column {
    #[n(0)]
    pub name: String,
    /// The `xsi:type`.
    #[n(1)]
    pub kind: String,
    /// The type with its size and sign: `varchar(32)`, `decimal(12,4)`, `int unsigned`.
    #[n(2)]
    pub definition: String,
    #[n(3)]
    pub nullable: bool,
    #[n(4)]
    pub identity: bool,
    #[n(5)]
    pub default: Option<String>,
    #[n(6)]
    pub comment: Option<String>,
    /// The module that adds it.
    #[n(7)]
    pub module: Option<String>,
    #[n(8)]
    pub place: Place,
    /// The later declarations that were merged into it.
    #[n(9)]
    pub changed_at: Vec<Place>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct DbIndex {
    /// As it is in the database.
    #[n(0)]
    pub name: String,
    /// What another module must write to change or disable it.
    #[n(1)]
    pub reference_id: String,
    #[n(2)]
    pub kind: IndexKind,
    #[n(3)]
    pub columns: Vec<String>,
    #[n(4)]
    pub module: Option<String>,
    #[n(5)]
    pub place: Place,
}

word_enum! {
    IndexKind {
        0 Primary = "primary",
        1 Unique = "unique",
        2 Btree = "btree",
        3 Hash = "hash",
        4 Fulltext = "fulltext",
    }
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct ForeignKey {
    /// As it is in the database.
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub reference_id: String,
    #[n(2)]
    pub table: String,
    #[n(3)]
    pub column: String,
    #[n(4)]
    pub reference_table: String,
    #[n(5)]
    pub reference_column: String,
    #[n(6)]
    pub on_delete: String,
    #[n(7)]
    pub module: Option<String>,
    #[n(8)]
    pub place: Place,
}
