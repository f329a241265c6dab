//! Declarations that take no effect.

use minicbor::{Decode, Encode};

use super::place::Place;

/// Answers list these after what does take effect.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Encode, Decode)]
pub struct Ineffective {
    /// What was declared, in a few words: a class, a name or a value.
    #[n(0)]
    pub what: String,
    /// Why it takes no effect: `overridden`, `disabled`, `module off`, or a fuller phrase.
    #[n(1)]
    pub reason: String,
    #[n(2)]
    pub place: Place,
}

impl Ineffective {
    pub const OVERRIDDEN: &str = "overridden";
    pub const DISABLED: &str = "disabled";
    pub const MODULE_OFF: &str = "module off";

    pub fn new(what: impl Into<String>, reason: impl Into<String>, place: Place) -> Self {
        Self { what: what.into(), reason: reason.into(), place }
    }
}
