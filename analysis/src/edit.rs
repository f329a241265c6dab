//! Changes to a shop's files, as values. Only a front end applies them.

use magesnap_format::records::place::Span;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edit {
    /// An empty span inserts, and an empty text deletes.
    Replace {
        file: String,
        span: Span,
        text: String,
    },
    Create {
        file: String,
        text: String,
    },
    Move {
        file: String,
        to: String,
    },
}
