//! When a question must give up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A time, which whoever holds a clone can bring forward to now.
#[derive(Debug, Clone)]
pub struct Deadline {
    at: Option<Instant>,
    is_cancelled: Arc<AtomicBool>,
}

impl Deadline {
    pub fn after(time: Duration) -> Self {
        Self { at: Some(Instant::now() + time), ..Self::never() }
    }

    pub fn never() -> Self {
        Self { at: None, is_cancelled: Arc::default() }
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn has_passed(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed) || self.at.is_some_and(|at| Instant::now() >= at)
    }
}
