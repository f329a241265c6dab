//! The subcommands that check a shop, set it up, follow it and show it.

mod check;
mod check_causes;
mod check_changes;
mod check_reports;
mod describe;
mod doctor;
mod init;
mod laptop;
mod php_verdicts;
mod rules;
mod schemas;
mod settings;
mod ui;
mod update;
mod watch;
