//! Where symbols are written, to the byte.
//!
//! One reading of a file gives its [`occurrences`]. [`symbol_at`] picks one of them, and
//! [`references`] reads the files that the name index gives, so the three cannot disagree. They
//! need the spans of format 2.

mod code;
mod definitions;
mod expected;
mod members;
mod occurrence;
mod open_file;
mod phrases;
mod read;
mod schema;
mod search;
pub(crate) mod tags;
mod words;
mod xml;

pub use self::code::in_php as kind_of_string;
pub use self::definitions::{definitions, view_files_in};
pub use self::expected::{Expected, expected_at};
pub use self::members::class_behind;
pub use self::occurrence::{Form, Occurrence};
pub use self::read::{occurrences, symbol_at};
pub use self::search::{callbacks_and_mocks, namesakes, references, references_among};
