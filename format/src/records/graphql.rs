//! The GraphQL schema, stitched from the modules' `schema.graphqls` files.

use minicbor::{Decode, Encode};

use super::entry_point::ROLE;
use super::ineffective::Ineffective;
use super::place::Place;
use crate::Table;
use crate::words::word_enum;

/// By name.
pub const GRAPHQL_TYPES: Table<GraphQlType> = Table::new(ROLE, "graphql_types");
/// The types that declare a field themselves, by the field's name in lower case.
pub const GRAPHQL_FIELD_OWNERS: Table<Vec<String>> = Table::new(ROLE, "graphql_field_owners");

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct GraphQlType {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub kind: GraphQlKind,
    #[n(2)]
    pub description: Option<String>,
    #[n(3)]
    pub interfaces: Vec<String>,
    /// An enum's values, a union's types, or the types that implement an interface.
    #[n(4)]
    pub members: Vec<String>,
    /// The class that picks the concrete type of an interface or a union.
    #[n(5)]
    pub type_resolver: Option<String>,
    /// Its own, then those that are copied from its interfaces.
    #[n(6)]
    pub fields: Vec<GraphQlField>,
    /// Every declaration, in the order of the merge.
    #[n(7)]
    pub places: Vec<Place>,
}

word_enum! {
    GraphQlKind {
        0 Object = "type",
        1 Interface = "interface",
        2 Input = "input",
        3 Enum = "enum",
        4 Union = "union",
    }
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct GraphQlField {
    #[n(0)]
    pub name: String,
    /// As written, such as `[CartItem!]!`.
    #[n(1)]
    pub returns: String,
    #[n(2)]
    pub arguments: Vec<GraphQlArgument>,
    /// Without one, the value comes from what the parent's resolver returned.
    #[n(3)]
    pub resolver: Option<String>,
    #[n(4)]
    pub cache_identity: Option<String>,
    #[n(5)]
    pub cacheable: Option<bool>,
    #[n(6)]
    pub description: Option<String>,
    /// The reason, which may be empty.
    #[n(7)]
    pub deprecated: Option<String>,
    /// The interface that it is copied from.
    #[n(8)]
    pub interface: Option<String>,
    /// The declaration that gave the resolver, or else the first.
    #[n(9)]
    pub place: Place,
    #[n(10)]
    pub ineffective: Vec<Ineffective>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct GraphQlArgument {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub takes: String,
    #[n(2)]
    pub default: Option<String>,
}
