//! The `magesnap` program: commands, `init`, `watch`, `describe` and the page.
//!
//! This crate knows nothing of tables or of Magento's rules.

mod commands;
mod describe;
mod ui;
mod watch;

/// Parsing makes millions of small allocations on many threads, at which the system's allocator
/// is slow, and musl's very slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SETTINGS_FILE: &str = "magesnap.toml";

fn main() -> std::process::ExitCode {
    let allocator = tree_sitter::Allocator {
        malloc: mimalloc::sys::mi_malloc,
        calloc: mimalloc::sys::mi_calloc,
        realloc: mimalloc::sys::mi_realloc,
        free: mimalloc::sys::mi_free,
    };
    // SAFETY: the four functions belong together, and tree-sitter has allocated nothing yet.
    unsafe { tree_sitter::set_allocator(Some(allocator)) };
    magesnap_server::memory::fit_address_space();
    commands::run()
}
