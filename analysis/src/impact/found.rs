//! What depends on a class or a module, before it is sorted and paged.

use crate::uses::Reference;

/// How a place depends on a class, or from `Dependent` on how it does on a module.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    EntryPoint,
    Subtype,
    Plugin,
    Injector,
    Caller,
    Xml,
    Template,
    Email,
    PageScript,
    Test,
    Mention,
    TestMention,
    Dependent,
    ForeignSubtype,
    Preference,
    Table,
    ForeignXml,
    ForeignCode,
    OwnHook,
    Observer,
    Script,
    Mixin,
    ThemeFile,
}

#[derive(Default)]
pub struct Found {
    pub references: Vec<(Effect, Reference)>,
    /// What else there is to know, such as what the search left out.
    pub notes: Vec<String>,
}

impl Found {
    pub fn push(&mut self, effect: Effect, reference: Reference) {
        self.references.push((effect, reference));
    }

    pub fn add(&mut self, effect: Effect, references: impl IntoIterator<Item = Reference>) {
        self.references.extend(references.into_iter().map(|reference| (effect, reference)));
    }
}
