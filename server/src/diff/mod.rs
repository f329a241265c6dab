//! The changes between two snapshots, as text, JSON and Markdown.

mod filter;
mod markdown;
mod report;
mod words;

pub use self::filter::{Filter, MinSeverity};
pub use self::report::{Entry, Report};
pub use self::words::{action_word, detail_line, note, noun, relation_words, severity_word};
