//! Building, saving, verifying and comparing snapshots.

mod archives;
mod awkward;
mod build;
mod damage;
mod diff;
#[cfg(unix)]
mod foreign_files;
mod interruptions;
mod models;
mod secrets;
