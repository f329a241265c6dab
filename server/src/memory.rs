//! Keeps glibc's allocator from holding more than it needs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A quicker call has had no time to allocate much.
const HEAVY: Duration = Duration::from_millis(25);

static IS_DUE: AtomicBool = AtomicBool::new(false);

pub(crate) fn note_call(time: Duration) {
    IS_DUE.fetch_or(time > HEAVY, Ordering::Relaxed);
}

/// Gives back what a heavy call has freed. That takes some milliseconds, so no call waits for it.
pub(crate) fn release_if_due() {
    if IS_DUE.swap(false, Ordering::Relaxed) {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        malloc_trim(0);
    }
}

/// glibc reserves 64 MiB of addresses for each thread's heap, which on many cores is more than a
/// usual `ulimit -v` allows. Under such a limit the threads share a few heaps.
pub fn fit_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if rlimit::Resource::AS.get_soft().is_ok_and(|limit| limit != rlimit::INFINITY) {
        const M_ARENA_MAX: std::ffi::c_int = -8;
        mallopt(M_ARENA_MAX, 4);
    }
}

// SAFETY: these are glibc's signatures. The functions take no pointer, and lock what they change.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
unsafe extern "C" {
    safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
    safe fn mallopt(option: std::ffi::c_int, value: std::ffi::c_int) -> std::ffi::c_int;
}
