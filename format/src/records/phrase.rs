//! Text that code shows to people.

use minicbor::{Decode, Encode};

use crate::words::word_enum;

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Phrase {
    /// With its placeholders. `%s` also stands for a value that PHP joins to the text.
    #[n(0)]
    pub text: String,
    #[n(1)]
    pub kind: PhraseKind,
    #[n(2)]
    pub line: u32,
    /// Whether it is written inside a `throw`.
    #[n(3)]
    pub is_thrown: bool,
}

impl Phrase {
    pub fn new(kind: PhraseKind, text: impl Into<String>, line: u32) -> Self {
        Self { text: text.into(), kind, line, is_thrown: false }
    }
}

word_enum! {
    PhraseKind {
        /// `__()` or `new Phrase()`.
        0 Php = "php",
        /// `$t()` or `$.mage.__()`.
        1 Script = "script",
        /// Knockout's `i18n` and `translate`.
        2 Binding = "binding",
        /// What a `translate` attribute marks.
        3 Xml = "xml",
        /// `{{trans}}`.
        4 Email = "email",
        /// The message of an exception, a notice or a log entry, which no dictionary changes.
        5 Untranslated = "untranslated",
    }
}
