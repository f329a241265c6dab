//! Which file declares each PHP type, and how the types are related.

use minicbor::{Decode, Encode};

use super::php::{Modifiers, TypeKind};
use crate::{Role, Table};

/// The tables of one set of types. Every key is a name in lower case, as PHP ignores their case.
pub struct Hierarchy {
    pub role: Role,
    pub types: Table<TypeEntry>,
    /// The full names that end in a short name.
    pub short_names: Table<Vec<String>>,
    /// The types that directly extend, implement or use a name, which need not be declared.
    pub subtypes: Table<Vec<String>>,
}

impl Hierarchy {
    const fn new(role: Role) -> Self {
        Self {
            role,
            types: Table::new(role, "types"),
            short_names: Table::new(role, "short_names"),
            subtypes: Table::new(role, "subtypes"),
        }
    }
}

pub const PRODUCTION: Hierarchy = Hierarchy::new(Role("types"));
/// Tests and development packages are linked apart, since they rarely change with the rest.
pub const DEVELOPMENT: Hierarchy = Hierarchy::new(Role("development_types"));

/// Of several declarations of a name, the one that an autoloader would most likely pick.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct TypeEntry {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub kind: TypeKind,
    #[n(2)]
    pub file: String,
    #[n(3)]
    pub parent: Option<String>,
    #[n(4)]
    pub interfaces: Vec<String>,
    #[n(5)]
    pub line: u32,
    #[n(6)]
    pub modifiers: Modifiers,
}

/// The key of a class name as a user or an XML file may write it.
pub fn type_key(name: &str) -> String {
    name.trim_start_matches('\\').to_ascii_lowercase()
}
