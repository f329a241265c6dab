//! What each local variable holds at one point of a body.

use foldhash::HashMap;
use indexmap::IndexMap;
use magesnap_format::records::code::ValueId;

/// The variables that a branch assigned, in order, with their last values.
pub type Assigned<'t> = IndexMap<&'t str, ValueId, foldhash::fast::RandomState>;

/// Keeps a log of changes, so that a branch can be taken back without a copy of all variables.
#[derive(Default)]
pub struct Locals<'t> {
    values: HashMap<&'t str, ValueId>,
    log: Vec<(&'t str, Option<ValueId>)>,
}

/// A point in the log.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl<'t> Locals<'t> {
    pub fn get(&self, name: &str) -> Option<ValueId> {
        self.values.get(name).copied()
    }

    pub fn set(&mut self, name: &'t str, value: ValueId) {
        self.log.push((name, self.values.insert(name, value)));
    }

    pub fn mark(&self) -> Mark {
        Mark(self.log.len())
    }

    pub fn assigned_since(&self, mark: Mark) -> Assigned<'t> {
        let names = self.log[mark.0..].iter().map(|(name, _)| *name);
        names.filter_map(|name| Some((name, self.get(name)?))).collect()
    }

    pub fn undo(&mut self, mark: Mark) {
        for (name, earlier) in self.log.drain(mark.0..).rev() {
            match earlier {
                Some(value) => self.values.insert(name, value),
                None => self.values.remove(name),
            };
        }
    }
}
