//! The allocator of both programs. Parsing and decoding make millions of small allocations on many
//! threads, at which the system's is slow, and musl's very slow.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A quicker call has had no time to allocate much.
const HEAVY: Duration = Duration::from_millis(25);

static IS_DUE: AtomicBool = AtomicBool::new(false);

pub(crate) fn note_call(time: Duration) {
    IS_DUE.fetch_or(time > HEAVY, Ordering::Relaxed);
}

/// Gives back what a heavy call has freed. That takes some milliseconds, so no call waits for it.
pub(crate) fn release_if_due() {
    if IS_DUE.load(Ordering::Relaxed) && crate::workers::on_each_idle_thread(release) {
        IS_DUE.store(false, Ordering::Relaxed);
        release();
    }
}

/// Gives freed memory back to the system. The allocator itself does so only while it is in use.
pub fn release() {
    // SAFETY: it takes no pointer, and any thread may call it at any time.
    unsafe { mimalloc::sys::mi_collect(true) };
}

/// For a process that stays. Huge pages make a build about a tenth faster, but one live byte keeps
/// each in memory.
pub fn use_small_pages() {
    #[cfg(target_os = "linux")]
    {
        use std::ffi::{c_int, c_ulong};
        const PR_SET_THP_DISABLE: c_int = 41;
        const UNUSED: c_ulong = 0;
        // SAFETY: this is the C library's signature.
        unsafe extern "C" {
            fn prctl(operation: c_int, ...) -> c_int;
        }
        // SAFETY: this operation takes four numbers, and no pointer.
        unsafe { prctl(PR_SET_THP_DISABLE, 1 as c_ulong, UNUSED, UNUSED, UNUSED) };
    }
}

/// LMDB and zstd still ask glibc, which reserves 64 MiB of addresses for each thread's heap. On many
/// cores that is more than a usual `ulimit -v` allows, so under such a limit the threads share a few.
pub fn fit_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if rlimit::Resource::AS.get_soft().is_ok_and(|limit| limit != rlimit::INFINITY) {
        use std::ffi::c_int;
        const M_ARENA_MAX: c_int = -8;
        // SAFETY: this is glibc's signature. The function takes no pointer, and locks what it changes.
        unsafe extern "C" {
            safe fn mallopt(option: c_int, value: c_int) -> c_int;
        }
        mallopt(M_ARENA_MAX, 4);
    }
}
