//! What a link stage asked of a snapshot, so that a later build can tell if it would learn the same.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashSet;
use minicbor::Encode;

use crate::{Table, encode};

/// Only the code that noted a question ever looks for it, so the numbers may change.
#[derive(Debug, Clone, Copy, Encode)]
pub enum Question<'a> {
    /// Something that may rest on any file.
    #[n(0)]
    Everything,
    /// Something that may rest on any row of the linked blob of this role.
    #[n(1)]
    AllRows(#[n(0)] &'a str),
    /// That some rows of that blob were asked for. Each is a question of its own.
    #[n(2)]
    SomeRows(#[n(0)] &'a str),
    /// A table's row at a key, or that there is none.
    #[n(3)]
    Row(#[n(0)] &'a str, #[cbor(n(1), with = "minicbor::bytes")] &'a [u8]),
    /// The files under this key of the name index, and all that is in them.
    #[n(4)]
    Name(#[cbor(n(0), with = "minicbor::bytes")] &'a [u8]),
    /// The heads of the types in tests, or in all else.
    #[n(5)]
    TypeHeads {
        #[n(0)]
        development: bool,
    },
    /// All that is in the file at this path, or that there is none.
    #[n(6)]
    File(#[n(0)] &'a str),
    /// Whether there is a file at this path.
    #[n(7)]
    Presence(#[n(0)] &'a str),
    /// The types that the file at this path declares, but not where in it anything stands.
    #[n(8)]
    Declarations(#[n(0)] &'a str),
    /// Where in a file the types or methods of a name stand.
    #[n(9)]
    Place(#[n(0)] &'a str, #[n(1)] &'a str),
    /// Whether the `around` methods of the file at this path proceed.
    #[n(10)]
    Proceeding(#[n(0)] &'a str),
    /// Whether any body in a file assigns to a property of a name.
    #[n(11)]
    Assigning(#[n(0)] &'a str, #[n(1)] &'a str),
}

/// Two questions that share one only make a stage run without need.
pub type Digest = [u8; 8];

impl Question<'_> {
    pub fn digest(self) -> Digest {
        let digest = blake3::hash(&encode(self));
        std::array::from_fn(|index| digest.as_bytes()[index])
    }
}

/// A stage keeps the digests of its questions in its blob, sorted.
pub(crate) const QUESTIONS: Table<[u8]> = Table::new(crate::Role::SHOP, "questions");

#[derive(Default)]
pub(crate) struct Trace {
    /// By the position of the linked blob.
    pub(crate) linked: Vec<RowTrace>,
    others: Mutex<HashSet<Digest>>,
}

#[derive(Default)]
pub(crate) struct RowTrace {
    has_all: AtomicBool,
    rows: Mutex<HashSet<Digest>>,
}

impl RowTrace {
    pub(crate) fn note_all(&self) {
        self.has_all.store(true, Ordering::Relaxed);
    }

    pub(crate) fn note(&self, table: &str, key: &[u8]) {
        if !self.has_all.load(Ordering::Relaxed) {
            let digest = Question::Row(table, key).digest();
            lock(&self.rows).insert(digest);
        }
    }
}

impl Trace {
    pub(crate) fn new(linked_blobs: usize) -> Self {
        let linked = std::iter::repeat_with(RowTrace::default).take(linked_blobs).collect();
        Self { linked, ..Self::default() }
    }

    pub(crate) fn note(&self, question: Question<'_>) {
        let digest = question.digest();
        lock(&self.others).insert(digest);
    }

    /// `roles` are those of the linked blobs.
    pub(crate) fn questions<'a>(&self, roles: impl Iterator<Item = &'a str>) -> Vec<Digest> {
        let mut questions = Vec::from_iter(lock(&self.others).drain());
        for (role, RowTrace { has_all, rows }) in roles.zip(&self.linked) {
            let mut rows = lock(rows);
            if has_all.load(Ordering::Relaxed) {
                questions.push(Question::AllRows(role).digest());
            } else if !rows.is_empty() {
                questions.extend(rows.drain().chain([Question::SomeRows(role).digest()]));
            }
        }
        questions.sort_unstable();
        questions.dedup();
        questions
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
