//! The tree of containers and blocks that a page gets.
//!
//! This is the one merge that runs when it is asked for, because a page is any set of handles in
//! any theme. It has Magento's three steps: [`PageFiles`] orders the files, `schedule` reads their
//! instructions, and `structure` builds the [`Tree`].

mod arguments;
mod block;
mod drawing;
mod element;
mod files;
mod handles;
mod page;
mod schedule;
mod siblings;
mod statements;
mod structure;

use magesnap_format::records::layout::{Instruction, LayoutFile};
use magesnap_format::records::place::Place;

pub use self::arguments::MergedArgument;
pub use self::block::{BlockDetail, element_names, naming_instructions};
pub use self::drawing::{Drawing, conditions};
pub use self::element::Element;
pub use self::files::PageFiles;
pub use self::handles::{Handles, handle_names, has_files, opened_by};
pub use self::page::{HandleFile, PageLayout, PageRow};
pub use self::statements::{Statement, Statements};
pub use self::structure::{DUPLICATE_ALIAS, Node, Tree};
use crate::Error;

/// Elements may lie this deep inside one another. Magento's own pages reach about fifteen.
const MAX_DEPTH: usize = 256;

/// A position in [`Tree::nodes`].
pub type NodeId = usize;

/// A few words, and the line that they are about.
#[derive(Debug, Clone)]
pub struct Remark {
    pub what: String,
    pub place: Place,
}

/// An instruction in its file.
#[derive(Debug, Clone, Copy)]
pub struct PlacedInstruction<'a> {
    pub file: &'a LayoutFile,
    pub instruction: &'a Instruction,
}

impl<'a> PlacedInstruction<'a> {
    pub fn place(self) -> Place {
        self.file.place(self.instruction.line)
    }

    fn too_deep(self) -> Error {
        Error::invalid(format!(
            "The page cannot be built: `{}` at {} lies inside more than {MAX_DEPTH} other elements.",
            self.instruction.name,
            self.place()
        ))
    }

    /// The sibling that it asks to stand beside, and on which side. `after` wins over `before`.
    fn sibling(self) -> Option<(&'a str, Side)> {
        let after = self.instruction.attribute("after").map(|name| (name, Side::After));
        after.or_else(|| Some((self.instruction.attribute("before")?, Side::Before)))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Side {
    Before,
    After,
}
