//! When a question must give up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A time, which whoever holds a clone can bring forward to now.
#[derive(Debug, Clone)]
pub struct Deadline {
    at: Instant,
    is_cancelled: Arc<AtomicBool>,
}

impl Deadline {
    pub fn after(time: Duration) -> Self {
        Self { at: Instant::now() + time, is_cancelled: Arc::default() }
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn has_passed(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed) || Instant::now() >= self.at
    }
}
