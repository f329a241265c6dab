//! What the ways into a shop's code have in common: events, URLs, jobs, queues and commands.

use minicbor::{Decode, Encode};
use serde::Serialize;

use super::file::Area;
use super::hierarchy::type_key;
use super::loser::Loser;
use super::place::Place;
use crate::words::word_enum;
use crate::{Result, Role, Snapshot, Table};

/// The blob of events, routes, the web API, GraphQL, cron, queues, commands, the ACL and the menu.
pub const ROLE: Role = Role("entry_points");

/// By the [`type_key`] of the class, as the configuration names it.
pub const ENTRY_POINTS: Table<Vec<EntryPoint>> = Table::new(ROLE, "by_class");
/// Names that take no effect at all, by [`Subject::key`].
pub const SWITCHED_OFF: Table<Vec<Loser>> = Table::new(ROLE, "switched_off");

/// A place where the configuration hands control to a class.
#[derive(Debug, Clone, PartialEq, Encode, Decode, Serialize)]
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
    #[serde(flatten)]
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
    }
}

impl Subject {
    pub fn key(self, name: &str) -> String {
        format!("{self} {}", name.to_lowercase())
    }
}

impl Snapshot {
    /// Where the configuration names `class` itself, before any preference.
    pub fn entry_points_of(&self, class: &str) -> Result<Vec<EntryPoint>> {
        Ok(self.get(&ENTRY_POINTS, type_key(class))?.unwrap_or_default())
    }

    pub fn switched_off(&self, subject: Subject, name: &str) -> Result<Vec<Loser>> {
        Ok(self.get(&SWITCHED_OFF, subject.key(name))?.unwrap_or_default())
    }
}
