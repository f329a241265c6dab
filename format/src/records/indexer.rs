//! Indexers, the views that tell them of changes, and database triggers.

use minicbor::{Decode, Encode};

use super::declaration::DECLARED;
use super::ineffective::Ineffective;
use super::place::Place;
use crate::Table;

/// By id.
pub const INDEXERS: Table<Indexer> = Table::new(DECLARED, "indexers");
/// By id.
pub const VIEWS: Table<View> = Table::new(DECLARED, "views");
/// By the name of their table, in which `*` stands for what only the running shop knows.
pub const TRIGGERS: Table<Vec<Trigger>> = Table::new(DECLARED, "triggers");

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Indexer {
    #[n(0)]
    pub id: String,
    #[n(1)]
    pub title: Option<String>,
    #[n(2)]
    pub description: Option<String>,
    /// Its methods are `executeFull`, `executeList` and `executeRow`.
    #[n(3)]
    pub class: Option<String>,
    #[n(4)]
    pub view_id: Option<String>,
    /// A full reindex runs only the first of the indexers that share an index.
    #[n(5)]
    pub shared_index: Option<String>,
    /// Its turn in a full reindex, from 1.
    #[n(6)]
    pub position: u32,
    /// The indexers that must run before it.
    #[n(7)]
    pub dependencies: Vec<String>,
    #[n(8)]
    pub dependents: Vec<String>,
    #[n(9)]
    pub place: Place,
    #[n(10)]
    pub ineffective: Vec<Ineffective>,
}

/// A view of `mview.xml`. While it updates by schedule, triggers fill its changelog table.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct View {
    #[n(0)]
    pub id: String,
    /// Its `execute` is given the ids in the changelog.
    #[n(1)]
    pub class: Option<String>,
    #[n(2)]
    pub group: Option<String>,
    #[n(3)]
    pub subscriptions: Vec<Subscription>,
    #[n(4)]
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Subscription {
    #[n(0)]
    pub table: String,
    /// The column whose value goes into the changelog.
    #[n(1)]
    pub column: String,
    #[n(2)]
    pub view_id: String,
    #[n(3)]
    pub changelog: String,
    /// The indexers that use the view.
    #[n(4)]
    pub indexers: Vec<String>,
    /// The class that writes the trigger, if it is not the default.
    #[n(5)]
    pub model: Option<String>,
    #[n(6)]
    pub place: Place,
}

/// In what setup code makes, `*` stands for a part that only the running shop knows.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Trigger {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub table: String,
    /// `BEFORE` or `AFTER`.
    #[n(2)]
    pub time: String,
    /// `INSERT`, `UPDATE` or `DELETE`.
    #[n(3)]
    pub event: String,
    /// The views whose changelogs it writes to.
    #[n(4)]
    pub subscriptions: Vec<Subscription>,
    /// The `Class::method` that creates it, if it does not come from `mview.xml`.
    #[n(5)]
    pub created_by: Option<String>,
    #[n(6)]
    pub place: Place,
}
