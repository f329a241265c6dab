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

/// Gives freed memory back to the system. The allocator itself does so only while it is in use.
pub fn release() {
    // SAFETY: it takes no pointer, and any thread may call it at any time.
    unsafe { mimalloc::sys::mi_collect(true) };
}
