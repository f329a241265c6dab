//! Has tree-sitter use the allocator that the rest of the program does.

pub use magesnap_server::memory::{release, use_small_pages};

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
