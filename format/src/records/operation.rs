//! The GraphQL queries that a client sends.

use minicbor::{Decode, Encode};

use super::place::Lines;

/// A query, a mutation or a fragment.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Operation {
    /// `query`, `mutation` or `fragment`.
    #[n(0)]
    pub keyword: String,
    #[n(1)]
    pub name: Option<String>,
    #[n(2)]
    pub lines: Lines,
    /// In the order of the text.
    #[n(3)]
    pub fields: Vec<SelectedField>,
    /// The names of the fragments that it takes in.
    #[n(4)]
    pub spreads: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct SelectedField {
    /// The schema's, and not an alias.
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub parent: Parent,
    #[n(2)]
    pub line: u32,
}

/// What tells the type that a field is selected from.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
#[cbor(flat)]
pub enum Parent {
    /// `Query`, `Mutation`, or the type that a fragment is on.
    #[n(0)]
    Type(#[n(0)] String),
    /// The position of an earlier field, which returns the type.
    #[n(1)]
    Field(#[n(0)] u32),
}

impl Operation {
    /// Its own, and those of its fields.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.name.iter().chain(self.fields.iter().map(|field| &field.name)).map(String::as_str)
    }
}
