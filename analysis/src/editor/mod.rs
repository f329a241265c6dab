//! What an editor shows of a shop, and offers to write. It leaves out what a PHP server knows.

mod actions;
mod calls;
mod completion;
mod facts;
mod lenses;
mod markup;
mod names;
mod plugin_method;
mod symbols;
mod targets;
mod wiring;

use magesnap_format::records::place::Place;

pub use self::actions::{Action, class_creation, template_overrides};
pub use self::calls::{Callable, Calls, callable, callees, callers};
pub use self::completion::{Completions, completions};
pub use self::facts::{Facts, facts};
pub use self::lenses::{Hint, Lens, hints, lenses};
pub use self::symbols::{Declared, declared_in, declared_like};
pub use self::targets::{definitions_at, implementations};
pub use self::wiring::by_area;
use crate::SymbolKind;

/// One line about a symbol.
#[derive(Debug, Clone, PartialEq)]
pub struct Fact {
    pub text: String,
    /// How many of the earlier lines it lies inside.
    pub depth: usize,
    pub place: Option<Place>,
}

impl Fact {
    fn new(text: impl Into<String>, place: impl Into<Option<Place>>) -> Self {
        Self { text: text.into(), depth: 0, place: place.into() }
    }
}

/// Something that may be written at the cursor.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    pub name: String,
    /// Nothing for a word of an XML schema.
    pub kind: Option<SymbolKind>,
    pub detail: Option<String>,
    /// What is written after the name: up to where the cursor is to stand, and from there on.
    pub tail: (String, String),
}

impl Candidate {
    fn new(name: impl Into<String>, kind: Option<SymbolKind>) -> Self {
        Self { name: name.into(), kind, detail: None, tail: Default::default() }
    }
}
