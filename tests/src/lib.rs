//! What the end-to-end tests and the benchmark share: the built binaries and a small MCP client.

mod client;

use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

pub use client::{Client, Reply};

/// The path of one of the two binaries, built in the same profile as the caller.
///
/// Cargo builds another package's binaries for a test only when it is asked to, so this asks, once.
pub fn binary(name: &str) -> PathBuf {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    let folder = FOLDER.get_or_init(|| {
        let mut folder = std::env::current_exe().expect("a running program has a path");
        folder.pop();
        if folder.ends_with("deps") {
            folder.pop();
        }
        let mut build = Command::new(env!("CARGO"));
        build
            .args(["build", "--quiet", "--workspace", "--bin=magesnap", "--bin=magesnap-server"])
            .current_dir(env!("CARGO_MANIFEST_DIR"));
        if folder.ends_with("release") {
            build.arg("--release");
        }
        // Build scripts watch these, which cargo sets for a running test but not for a build.
        for (name, _) in std::env::vars_os() {
            if name.to_str().is_some_and(|name| {
                name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
            }) {
                build.env_remove(name);
            }
        }
        assert!(build.status().is_ok_and(|status| status.success()), "the binaries do not build");
        folder
    });
    folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
}
