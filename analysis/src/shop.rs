//! A snapshot with what is derived from it, and the view of it that one question gets.

use std::sync::{Arc, Mutex, PoisonError};

use magesnap_format::{Scope, Snapshot};
use magesnap_lookup::di::Di;
use magesnap_lookup::types::{Remembered, Types};

use crate::{Cache, Deadline, Error, Result};

/// One state of a shop. What its questions derive is kept for later ones.
pub struct Analysis {
    pub snapshot: Snapshot,
    cache: Cache,
    types: Mutex<Arc<Remembered>>,
}

impl Analysis {
    pub fn new(snapshot: Snapshot) -> Self {
        Self { snapshot, cache: Cache::default(), types: Mutex::default() }
    }

    /// For one question, which fails once `deadline` has passed.
    pub fn shop(&self, deadline: Deadline) -> Shop<'_> {
        let snapshot = &self.snapshot;
        let types = Types::new(snapshot, Scope::Production).remembering(self.remembered_types());
        Shop { snapshot, types, cache: &self.cache, deadline }
    }

    /// Most questions meet the same large base classes. Starting afresh bounds the memory.
    fn remembered_types(&self) -> Arc<Remembered> {
        const MAX_NAMES: usize = 1500;
        let mut types = self.types.lock().unwrap_or_else(PoisonError::into_inner);
        if types.names() > MAX_NAMES {
            *types = Arc::default();
        }
        Arc::clone(&types)
    }
}

/// What a question is asked of.
pub struct Shop<'a> {
    pub snapshot: &'a Snapshot,
    /// The PHP types outside tests.
    pub types: Types<'a>,
    cache: &'a Cache,
    pub deadline: Deadline,
}

impl Shop<'_> {
    /// The same shop, whose types include those of tests. Nothing cached may be made from it.
    pub fn with_tests(&self) -> Self {
        let types = Types::new(self.snapshot, Scope::All);
        Self { types, deadline: self.deadline.clone(), ..*self }
    }

    pub fn di(&self) -> Di<'_> {
        Di::new(self.snapshot, &self.types)
    }

    /// Long loops ask this, since nothing else can stop a late or cancelled question.
    pub fn check_time(&self) -> Result<()> {
        if self.deadline.has_passed() { Err(Error::TimedOut) } else { Ok(()) }
    }

    /// A value that depends on the snapshot alone and is costly to make, kept by its type for as
    /// long as the [`Analysis`] lives.
    pub fn cached<T: Send + Sync + 'static>(
        &self,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        self.cache.get(make)
    }
}
