//! Building, saving, verifying and comparing snapshots.

mod archives;
mod awkward;
mod build;
mod damage;
mod diff;
mod interruptions;
mod models;
mod secrets;
