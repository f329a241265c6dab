//! Which file declares each PHP type, and how the types are related.

use minicbor::{Decode, Encode};

use super::file::{File, FileKind, Language};
use super::php::{Modifiers, Symbols, Type, TypeKind};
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

/// What a type says before its members, which is all that a hierarchy rests on.
#[derive(Debug, Encode)]
pub struct TypeHead {
    #[n(0)]
    pub entry: TypeEntry,
    #[n(1)]
    pub traits: Vec<String>,
    #[n(2)]
    pub is_in_component: bool,
}

impl TypeHead {
    pub fn all(file: &File, symbols: &Symbols) -> Vec<Self> {
        let head = |declared: &Type| Self {
            entry: TypeEntry {
                name: declared.name.clone(),
                kind: declared.kind,
                file: file.path.clone(),
                parent: declared.parent.clone(),
                interfaces: declared.interfaces.clone(),
                line: declared.lines.start,
                modifiers: declared.modifiers,
            },
            traits: declared.traits.clone(),
            is_in_component: file.class.component.is_some(),
        };
        symbols.types.iter().filter(|_| Self::may_be_in(file)).map(head).collect()
    }

    pub fn may_be_in(file: &File) -> bool {
        file.class.language == Language::Php && file.class.kind != FileKind::Settings
    }
}

/// The key of a class name as a user or an XML file may write it.
pub fn type_key(name: &str) -> String {
    name.trim_start_matches('\\').to_ascii_lowercase()
}
