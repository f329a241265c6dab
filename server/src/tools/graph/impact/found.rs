//! What depends on a class or a module, before it is sorted and paged.

use crate::answer::{Group, Reference};

#[derive(Default)]
pub struct Found {
    pub references: Vec<(Group, Reference)>,
    /// What else there is to know, such as what the search left out.
    pub notes: Vec<String>,
}

impl Found {
    pub fn push(&mut self, group: Group, reference: Reference) {
        self.references.push((group, reference));
    }

    pub fn add(&mut self, group: Group, references: impl IntoIterator<Item = Reference>) {
        self.references.extend(references.into_iter().map(|reference| (group, reference)));
    }
}
