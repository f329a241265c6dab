//! Who reads and writes data: tables, and the keys of models.

mod access;
mod focus;
pub mod keys;
mod queries;
mod relays;
mod table_classes;
pub mod tables;

pub use self::access::KeyUse;
pub use self::queries::TableUse;
