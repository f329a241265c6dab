//! The blocks and containers that any layout declares.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use magesnap_analysis::{Result, Shop};
use magesnap_format::Snapshot;
use magesnap_format::records::layout::{ELEMENTS, FileId, Instruction, LayoutFile};
use magesnap_lookup::layouts;

use crate::slip;

/// Any file counts, even one of another theme or of a module that is off, since referring to what
/// an optional module declares is usual.
pub(super) struct Declared<'a> {
    snapshot: &'a Snapshot,
    files: HashMap<FileId, LayoutFile>,
    firsts: HashMap<String, Option<Instruction>>,
}

impl<'a> Declared<'a> {
    pub(super) fn new(shop: &Shop<'a>) -> Self {
        Self { snapshot: shop.snapshot, files: HashMap::default(), firsts: HashMap::default() }
    }

    pub(super) fn first(&mut self, name: &str) -> Result<Option<Instruction>> {
        if !self.firsts.contains_key(name) {
            let first = self.find(name, |it| it.tag.declares())?;
            self.firsts.insert(name.to_owned(), first);
        }
        Ok(self.firsts[name].clone())
    }

    /// Whether some reference gives the block a template.
    pub(super) fn is_given_template(&mut self, name: &str) -> Result<bool> {
        Ok(self.find(name, |it| !it.tag.declares() && it.templates().next().is_some())?.is_some())
    }

    /// The declared name that `written` is a slip for.
    pub(super) fn meant(&mut self, written: &str) -> Result<Option<String>> {
        let mut declared = Vec::new();
        for name in self.snapshot.keys(&ELEMENTS)? {
            if slip::is_slip(written, name) && self.first(name)?.is_some() {
                declared.push(name);
            }
        }
        Ok(slip::meant(written, declared))
    }

    pub(super) fn find(
        &mut self,
        name: &str,
        is_it: impl Fn(&Instruction) -> bool,
    ) -> Result<Option<Instruction>> {
        for id in self.snapshot.get(&ELEMENTS, name)?.unwrap_or_default().files {
            let file = match self.files.entry(id) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(vacant) => vacant.insert(layouts::layout_file(self.snapshot, id)?),
            };
            if let Some(found) = file.instructions.iter().find(|it| it.name == name && is_it(it)) {
                return Ok(Some(found.clone()));
            }
        }
        Ok(None)
    }
}
