//! One way in which control passes from a symbol to another.

use magesnap_format::records::place::Place;
use serde::Serialize;

use crate::Symbol;

#[derive(Debug, Clone, PartialEq)]
pub struct Edge {
    pub from: Symbol,
    pub to: Symbol,
    pub kind: EdgeKind,
    pub certainty: Certainty,
    /// The call, or the line of XML that makes it happen.
    pub place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EdgeKind {
    Call,
    /// Through a message queue.
    Queue,
}

/// How sure it is that a call reaches the method. The surest sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    /// On the class, on one that inherits the method, or on a type that is built as the class.
    Resolved,
    /// On a class below, which overrides the method.
    Override,
    /// On a type above, whose object may be of the class.
    Supertype,
    /// The receiver is not known.
    Name,
}
