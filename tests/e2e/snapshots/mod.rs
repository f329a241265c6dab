//! Building, saving, verifying and comparing snapshots.

mod archives;
mod awkward;
mod build;
mod credentials;
mod damage;
mod diff;
#[cfg(unix)]
mod foreign_files;
mod ignoring;
mod installation;
mod interruptions;
mod models;
mod named_secrets;
mod secrets;
