//! The smaller kinds of configuration: fieldsets, totals, extension attributes, widgets and others.

use minicbor::{Decode, Encode};

use super::ineffective::Ineffective;
use super::place::Place;
use crate::{Role, Table};

/// The blob of these records, and of indexers, triggers and commands.
pub const DECLARED: Role = Role("declarations");

/// By id, with one for each scope that has it.
pub const FIELDSETS: Table<Vec<Fieldset>> = Table::new(DECLARED, "fieldsets");
/// By section (`quote`, `order_invoice`, `order_creditmemo`), in the order in which they collect.
pub const TOTALS: Table<Vec<Total>> = Table::new(DECLARED, "totals");
/// By code, with one for each interface that has it.
pub const EXTENSION_ATTRIBUTES: Table<Vec<ExtensionAttribute>> =
    Table::new(DECLARED, "extension_attributes");

// Each of these is by name.
pub const WIDGETS: Table<Declaration> = Table::new(DECLARED, "widgets");
pub const PRODUCT_TYPES: Table<Declaration> = Table::new(DECLARED, "product_types");
pub const CACHE_TYPES: Table<Declaration> = Table::new(DECLARED, "cache_types");
/// The sections of customer data, which the browser keeps until an action makes them stale.
pub const SECTIONS: Table<Declaration> = Table::new(DECLARED, "sections");

/// The elements of a kind of file that has no reader of its own, each with its tag, by the file's
/// name. A snapshot from before that kind was merged has no row for it.
pub const ETC_ELEMENTS: Table<Vec<(String, Declaration)>> = Table::new(DECLARED, "etc_elements");

/// What `DataObject\Copy` copies from one object to another.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Fieldset {
    #[n(0)]
    pub id: String,
    /// `global` or `admin`, which the caller chooses.
    #[n(1)]
    pub scope: String,
    #[n(2)]
    pub rules: Vec<CopyRule>,
    #[n(3)]
    pub place: Place,
    #[n(4)]
    pub ineffective: Vec<Ineffective>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct CopyRule {
    #[n(0)]
    pub aspect: String,
    /// The key that is read.
    #[n(1)]
    pub field: String,
    /// The key that is written, which is usually the same.
    #[n(2)]
    pub target: String,
    #[n(3)]
    pub place: Place,
}

/// A totals collector of `sales.xml`.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Total {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub section: String,
    /// Its turn in the section, from 1.
    #[n(2)]
    pub position: u32,
    #[n(3)]
    pub sort_order: Option<String>,
    /// As declared. Its method is `collect`.
    #[n(4)]
    pub class: Option<String>,
    #[n(5)]
    pub place: Place,
    #[n(6)]
    pub ineffective: Vec<Ineffective>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct ExtensionAttribute {
    #[n(0)]
    pub code: String,
    /// The data interface that it extends.
    #[n(1)]
    pub interface: String,
    /// A scalar type or a class, with `[]` after it for a list.
    #[n(2)]
    pub kind: String,
    /// The ACL resources that a web API caller needs to see it.
    #[n(3)]
    pub resources: Vec<String>,
    #[n(4)]
    pub join: Option<Join>,
    #[n(5)]
    pub place: Place,
    #[n(6)]
    pub ineffective: Vec<Ineffective>,
}

/// How the join processor fills an extension attribute when a list is loaded.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Join {
    #[n(0)]
    pub reference_table: String,
    #[n(1)]
    pub reference_field: String,
    #[n(2)]
    pub join_on_field: String,
    /// The columns of `reference_table` that it reads.
    #[n(3)]
    pub columns: Vec<String>,
    #[n(4)]
    pub place: Place,
}

/// Something named whose parts are only ever listed.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Declaration {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub label: Option<String>,
    #[n(2)]
    pub description: Option<String>,
    #[n(3)]
    pub class: Option<String>,
    #[n(4)]
    pub parts: Vec<Part>,
    #[n(5)]
    pub place: Place,
    #[n(6)]
    pub ineffective: Vec<Ineffective>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Part {
    /// Such as `parameter`, `price model` or `reloaded after`.
    #[n(0)]
    pub kind: String,
    #[n(1)]
    pub value: String,
    #[n(2)]
    pub place: Place,
}
