//! Gives back the memory that a heavy call has freed, which glibc would keep for ever.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A quicker call has had no time to allocate much.
const HEAVY: Duration = Duration::from_millis(25);

static IS_DUE: AtomicBool = AtomicBool::new(false);

pub(super) fn note_call(time: Duration) {
    IS_DUE.fetch_or(time > HEAVY, Ordering::Relaxed);
}

/// It takes some milliseconds, so no call waits for it.
pub(super) fn release_if_due() {
    if IS_DUE.swap(false, Ordering::Relaxed) {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        malloc_trim(0);
    }
}

// SAFETY: this is glibc's signature. The function takes no pointer, and any thread may call it.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
unsafe extern "C" {
    safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
}
