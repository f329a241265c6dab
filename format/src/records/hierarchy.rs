//! Which file declares each PHP type, and how the types are related.

use minicbor::{Decode, Encode};

use super::file::{File, FileKind, Language};
use super::php::{ClassAlias, Condition, Modifiers, Symbols, Type, TypeKind};
use crate::{Role, Table};

/// The tables of one set of types. Every key is a name in lower case, as PHP ignores their case.
pub struct Hierarchy {
    pub role: Role,
    pub types: Table<TypeEntry>,
    /// The full names that end in a short name.
    pub short_names: Table<Vec<String>>,
    /// The types that directly extend, implement or use a name, which need not be declared.
    pub subtypes: Table<Vec<String>>,
    /// The type for which `class_alias` makes a name stand. It need not be declared.
    pub aliases: Table<String>,
}

impl Hierarchy {
    const fn new(role: Role) -> Self {
        Self {
            role,
            types: Table::new(role, "types"),
            short_names: Table::new(role, "short_names"),
            subtypes: Table::new(role, "subtypes"),
            aliases: Table::new(role, "aliases"),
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
#[derive(Debug, Encode, Decode)]
pub struct TypeHead {
    #[n(0)]
    pub entry: TypeEntry,
    #[n(1)]
    pub traits: Vec<String>,
    #[n(2)]
    pub is_in_component: bool,
    #[n(3)]
    pub conditions: Vec<Condition>,
    /// Of an alias, whose entry then tells only its name and file.
    #[n(4)]
    pub stands_for: Option<String>,
}

impl TypeHead {
    pub fn all(file: &File, symbols: &Symbols) -> Vec<Self> {
        let is_in_component = file.class.component.is_some();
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
            is_in_component,
            conditions: declared.conditions.clone(),
            stands_for: None,
        };
        let alias = |alias: &ClassAlias| Self {
            entry: TypeEntry {
                name: alias.name.clone(),
                kind: TypeKind::Class,
                file: file.path.clone(),
                parent: None,
                interfaces: Vec::new(),
                line: 1,
                modifiers: Modifiers::default(),
            },
            traits: Vec::new(),
            is_in_component,
            conditions: alias.conditions.clone(),
            stands_for: Some(alias.class.clone()),
        };
        let all = symbols.types.iter().map(head).chain(symbols.aliases.iter().map(alias));
        all.filter(|_| Self::may_be_in(file)).collect()
    }

    fn may_be_in(file: &File) -> bool {
        file.class.language == Language::Php && file.class.kind != FileKind::Settings
    }
}

/// The key of a class name as a user or an XML file may write it.
pub fn type_key(name: &str) -> String {
    name.trim_start_matches('\\').to_ascii_lowercase()
}
