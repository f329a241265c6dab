//! The commands of `bin/magento`.

use minicbor::{Decode, Encode};

use super::declaration::DECLARED;
use super::place::Place;
use crate::Table;

/// By name.
pub const COMMANDS: Table<Command> = Table::new(DECLARED, "commands");

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Command {
    /// As it is typed. Where the code computes it, the class stands in.
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub class: String,
    #[n(2)]
    pub description: Option<String>,
    /// Where it is put on a list of commands.
    #[n(3)]
    pub place: Place,
}
