//! What a link stage asked of a snapshot, so that a later build can tell if it would learn the same.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use foldhash::HashSet;
use minicbor::{Decode, Encode};

use crate::{Blob, Manifest, Result, Role, Table, Tables, encode};

const ZSTD_LEVEL: i32 = 3;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub enum Question {
    /// The linked blob of this role.
    #[n(0)]
    Linked(#[n(0)] String),
    /// The file at this path, or that there is none.
    #[n(1)]
    File(#[n(0)] String),
    /// The files under this key of the name index.
    #[n(2)]
    Name(#[n(0)] Vec<u8>),
    /// The heads of the types in tests, or in all else.
    #[n(3)]
    TypeHeads {
        #[n(0)]
        development: bool,
    },
    /// Something that may rest on any file.
    #[n(4)]
    Everything,
}

pub(crate) struct Trace {
    /// By position, since every lookup of a table asks for one.
    linked: Vec<AtomicBool>,
    others: Mutex<HashSet<Question>>,
}

impl Trace {
    pub(crate) fn new(linked_blobs: usize) -> Self {
        let linked = std::iter::repeat_with(AtomicBool::default).take(linked_blobs).collect();
        Self { linked, others: Mutex::default() }
    }

    pub(crate) fn note_linked(&self, position: usize) {
        if !self.linked[position].load(Ordering::Relaxed) {
            self.linked[position].store(true, Ordering::Relaxed);
        }
    }

    pub(crate) fn note(&self, question: Question) {
        self.others.lock().unwrap_or_else(PoisonError::into_inner).insert(question);
    }

    pub(crate) fn questions(&self, manifest: &Manifest) -> Vec<Question> {
        let linked = manifest.linked.iter().zip(&self.linked);
        let linked = linked.filter(|(_, is_read)| is_read.load(Ordering::Relaxed));
        let mut questions =
            Vec::from_iter(linked.map(|(entry, _)| Question::Linked(entry.blob.role.clone())));
        questions.extend(self.others.lock().unwrap_or_else(PoisonError::into_inner).drain());
        questions.sort();
        questions
    }
}

fn table(role: Role) -> Table<[u8]> {
    Table::new(role, "questions")
}

/// Keeps a stage's questions in its blob. They are mostly paths, which compress well.
pub fn write(tables: &mut Tables, role: Role, questions: &[Question]) {
    let packed = zstd::bulk::compress(&encode(questions), ZSTD_LEVEL);
    tables.put_bytes(&table(role), "", packed.expect("compressing into memory cannot fail"));
}

pub fn read(blob: &Blob, role: Role) -> Result<Vec<Question>> {
    let table = table(role);
    let packed = blob.bytes(&table, "")?.unwrap_or_default();
    let bytes = zstd::decode_all(packed).map_err(|cause| table.unreadable(cause))?;
    minicbor::decode(&bytes).map_err(|cause| table.unreadable(cause))
}
