//! Ids that an edit elsewhere leaves alone, so that the rows which hold them stay the same too.

use foldhash::{HashMap, HashSet};
use magesnap_format::records::di::Id;

/// The stored id of each thing, by the number that it has in this run.
#[derive(Default)]
pub struct StoredIds {
    by_number: HashMap<Id, Id>,
    taken: HashSet<Id>,
    /// By the name of an owner.
    last: HashMap<String, Id>,
}

impl StoredIds {
    /// A thing that has no id yet gets the next free one after the hash of its `owner`.
    pub fn assign(&mut self, number: Id, owner: &str) -> Id {
        *self.by_number.entry(number).or_insert_with(|| {
            let id = self.last.entry(owner.to_owned()).or_insert_with(|| first_id(owner));
            while !self.taken.insert(*id) {
                *id += 1;
            }
            *id
        })
    }

    /// That of a thing which has been assigned one.
    pub fn of(&self, number: Id) -> Id {
        self.by_number[&number]
    }
}

/// It lies in the lower half, so that the ids of an owner always rise.
fn first_id(owner: &str) -> Id {
    let hash = blake3::hash(owner.as_bytes());
    Id::from_be_bytes(std::array::from_fn(|index| hash.as_bytes()[index])) / 2
}
