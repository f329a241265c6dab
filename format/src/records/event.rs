//! Events and their observers.

use minicbor::{Decode, Encode};

use super::entry_point::ROLE;
use super::file::Area;
use super::ineffective::Ineffective;
use super::place::Place;
use crate::Table;

/// Every event that an `events.xml` names, by its name in lower case.
pub const EVENTS: Table<Event> = Table::new(ROLE, "events");

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Event {
    /// In lower case, as Magento dispatches it.
    #[n(0)]
    pub name: String,
    /// The global scope, then each area whose own files name the event.
    #[n(1)]
    pub scopes: Vec<EventScope>,
}

impl Event {
    pub fn scope(&self, area: Area) -> Option<&EventScope> {
        self.scopes.iter().find(|scope| scope.area == area).or(self.scopes.first())
    }

    /// What a dispatch in `area` calls, in that order.
    pub fn observers(&self, area: Area) -> &[Observer] {
        self.scope(area).map_or(&[], |scope| &scope.observers)
    }
}

/// The outcome in one area, with the global observers included.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct EventScope {
    #[n(0)]
    pub area: Area,
    #[n(1)]
    pub observers: Vec<Observer>,
    #[n(2)]
    pub ineffective: Vec<Ineffective>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Observer {
    #[n(0)]
    pub name: String,
    /// Without one the dispatch fails.
    #[n(1)]
    pub class: Option<String>,
    /// The scope of the file that gave the class.
    #[n(2)]
    pub area: Area,
    #[n(3)]
    pub place: Place,
}
