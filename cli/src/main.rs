//! The `magesnap` program: commands, `init`, `watch`, `describe` and the page.
//!
//! This crate knows nothing of tables or of Magento's rules.

mod commands;
mod describe;
mod memory;
mod ui;
mod watch;

const SETTINGS_FILE: &str = "magesnap.toml";

fn main() -> std::process::ExitCode {
    memory::set_up();
    commands::run()
}
