//! The allocator. Parsing makes millions of small allocations on many threads, at which the system's
//! is slow, and musl's very slow.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// It must come before anything is parsed.
pub fn set_up() {
    let allocator = tree_sitter::Allocator {
        malloc: mimalloc::sys::mi_malloc,
        calloc: mimalloc::sys::mi_calloc,
        realloc: mimalloc::sys::mi_realloc,
        free: mimalloc::sys::mi_free,
    };
    // SAFETY: the four functions belong together, and tree-sitter has allocated nothing yet.
    unsafe { tree_sitter::set_allocator(Some(allocator)) };
    magesnap_server::memory::fit_address_space();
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

/// Gives freed memory back to the system. The allocator itself does so only while it is in use.
pub fn release() {
    // SAFETY: it takes no pointer, and any thread may call it at any time.
    unsafe { mimalloc::sys::mi_collect(true) };
}
