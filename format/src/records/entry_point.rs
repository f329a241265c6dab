//! What the ways into a shop's code have in common: events, URLs, jobs, queues and commands.

use minicbor::{Decode, Encode};

use super::declaration::DECLARED;
use super::file::Area;
use super::ineffective::Ineffective;
use super::place::Place;
use crate::words::word_enum;
use crate::{Role, Table};

/// The blob of events, routes, the web API, GraphQL, cron, queues, the ACL and the menu.
pub const ROLE: Role = Role("entry_points");

/// By the [`type_key`] of the class, as the configuration names it.
pub const ENTRY_POINTS: Table<Vec<EntryPoint>> = Table::new(ROLE, "by_class");
/// Names that take no effect at all, by [`Subject::key`].
pub const SWITCHED_OFF: Table<Vec<Ineffective>> = Table::new(ROLE, "switched_off");

/// A place where the configuration hands control to a class.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct EntryPoint {
    #[n(0)]
    pub kind: Subject,
    /// As its own tool takes it: an event, `checkout/cart/add`, `GET /V1/orders`, `Query.cart`.
    #[n(1)]
    pub name: String,
    #[n(2)]
    pub area: Area,
    #[n(3)]
    pub class: String,
    #[n(4)]
    pub method: String,
    #[n(5)]
    pub place: Place,
}

word_enum! {
    Subject {
        0 Event = "event",
        1 Route = "route",
        2 Api = "api",
        3 GraphQl = "graphql",
        4 Cron = "cron",
        5 Consumer = "consumer",
        6 Topic = "topic",
        7 Command = "command",
        8 Acl = "acl",
        9 Menu = "menu",
        10 Indexer = "indexer",
        11 Fieldset = "fieldset",
        12 Total = "total",
        13 ExtensionAttribute = "extension attribute",
        14 Widget = "widget",
        15 ProductType = "product type",
        16 Cache = "cache type",
        17 Section = "section",
        18 Settings = "settings section",
    }
}

impl Subject {
    pub fn key(self, name: &str) -> String {
        format!("{self} {}", name.to_lowercase())
    }

    /// The blob that has its records, its entry points and its names that are switched off.
    pub fn role(self) -> Role {
        use Subject::*;
        match self {
            Event | Route | Api | GraphQl | Cron | Consumer | Topic | Acl | Menu => ROLE,
            Command | Indexer | Fieldset | Total | ExtensionAttribute | Widget | ProductType
            | Cache | Section | Settings => DECLARED,
        }
    }
}
