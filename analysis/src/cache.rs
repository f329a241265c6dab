//! Keeps what is costly to make.

use std::any::{Any, TypeId};
use std::sync::{Arc, PoisonError, RwLock};

use foldhash::HashMap;

use crate::Result;

/// Values that are costly to make, by their types.
#[derive(Default)]
pub struct Cache(RwLock<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl Cache {
    /// Two threads may both make a value, and both then get the first. Neither waits for the other:
    /// a thread of rayon's takes up other work in the middle of `make`, and could wait for itself.
    pub fn get<T: Send + Sync + 'static>(
        &self,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let key = TypeId::of::<T>();
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key).cloned();
        let value = match known {
            Some(value) => value,
            None => {
                let made = Arc::new(make()?);
                let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
                Arc::clone(all.entry(key).or_insert(made))
            }
        };
        Ok(value.downcast().expect("a value is kept under its own type"))
    }
}
