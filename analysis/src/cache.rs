//! Keeps what is costly to make.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use crate::Result;

/// Values that are costly to make, by their types.
#[derive(Default)]
pub struct Cache(Mutex<HashMap<TypeId, Arc<CacheSlot>>>);

type CacheSlot = Mutex<Option<Arc<dyn Any + Send + Sync>>>;

impl Cache {
    /// Each type has a lock of its own, so that making one value does not hold up the others.
    pub fn get<T: Send + Sync + 'static>(
        &self,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let slot = {
            let mut cache = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(cache.entry(TypeId::of::<T>()).or_default())
        };
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = slot.clone().and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let value = Arc::new(make()?);
        *slot = Some(value.clone());
        Ok(value)
    }
}
