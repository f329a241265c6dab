//! Values by name that are made once, for threads that share them.

use std::sync::{PoisonError, RwLock};

use foldhash::HashMap;

pub struct Memo<V>(RwLock<HashMap<String, V>>);

impl<V> Default for Memo<V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<V: Clone> Memo<V> {
    /// No lock is held while `make` runs, so it may ask this memo. Two threads may both make a value.
    pub fn get_or_make<E>(&self, name: &str, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        if let Some(known) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(name) {
            return Ok(known.clone());
        }
        let made = make()?;
        let mut values = self.0.write().unwrap_or_else(PoisonError::into_inner);
        Ok(values.entry(name.to_owned()).or_insert(made).clone())
    }

    pub(super) fn len(&self) -> usize {
        self.0.read().unwrap_or_else(PoisonError::into_inner).len()
    }
}
