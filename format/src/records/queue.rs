//! Message queues: topics, where they are published and bound, and their consumers.

use std::fmt;

use minicbor::{Decode, Encode};

use super::entry_point::ROLE;
use super::ineffective::Ineffective;
use super::place::Place;
use crate::Table;

/// By name.
pub const TOPICS: Table<Topic> = Table::new(ROLE, "topics");
/// By name.
pub const CONSUMERS: Table<Consumer> = Table::new(ROLE, "consumers");

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Topic {
    #[n(0)]
    pub name: String,
    /// The type of its messages, or the service method whose parameters they hold.
    #[n(1)]
    pub request: Option<String>,
    #[n(2)]
    pub response: Option<String>,
    /// They run for a consumer that has no handler of its own.
    #[n(3)]
    pub handlers: Vec<Handler>,
    #[n(4)]
    pub publisher: Option<Publisher>,
    /// The bindings that its messages pass.
    #[n(5)]
    pub bindings: Vec<Binding>,
    #[n(6)]
    pub place: Place,
    #[n(7)]
    pub ineffective: Vec<Ineffective>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Publisher {
    #[n(0)]
    pub exchange: String,
    /// Nothing stands for the default, which `env.php` decides.
    #[n(1)]
    pub connection: Option<String>,
    #[n(2)]
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Binding {
    /// A topic, in which `*` stands for one word and `#` for several.
    #[n(0)]
    pub pattern: String,
    #[n(1)]
    pub exchange: String,
    #[n(2)]
    pub connection: Option<String>,
    #[n(3)]
    pub queue: String,
    /// The consumers of that queue.
    #[n(4)]
    pub consumers: Vec<String>,
    #[n(5)]
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Consumer {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub queue: Option<String>,
    #[n(2)]
    pub connection: Option<String>,
    /// Only its own, not those of its topics.
    #[n(3)]
    pub handlers: Vec<Handler>,
    /// The class that reads the queue, if it is not the default.
    #[n(4)]
    pub instance: Option<String>,
    /// The topics and patterns that are bound to its queue.
    #[n(5)]
    pub topics: Vec<String>,
    #[n(6)]
    pub place: Place,
    #[n(7)]
    pub ineffective: Vec<Ineffective>,
}

/// Answers spell it `Class::method`.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Handler {
    #[n(0)]
    pub class: String,
    #[n(1)]
    pub method: String,
    #[n(2)]
    pub place: Place,
}

impl fmt::Display for Handler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.class, self.method)
    }
}
