//! `magesnap`: reads a shop, applies Magento's rules, and writes its snapshot.
//!
//! Only the command line may call the server's library. The pipeline knows nothing of tools.

mod build;
mod cli;
mod describe;
mod embed;
mod feedback;
mod files;
mod link;
mod net;
mod scan;
mod search;
mod ui;
mod walk;
mod watch;

/// Parsing makes millions of small allocations on many threads, at which the system's allocator
/// is slow, and musl's very slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    let allocator = tree_sitter::Allocator {
        malloc: mimalloc::sys::mi_malloc,
        calloc: mimalloc::sys::mi_calloc,
        realloc: mimalloc::sys::mi_realloc,
        free: mimalloc::sys::mi_free,
    };
    // SAFETY: the four functions belong together, and tree-sitter has allocated nothing yet.
    unsafe { tree_sitter::set_allocator(Some(allocator)) };
    cli::run()
}
