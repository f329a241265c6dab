//! The CSV files that translate phrases.

use minicbor::{Decode, Encode};

use crate::words::word_enum;
use crate::{Role, Table};

pub const ROLE: Role = Role("dictionaries");

/// By locale, in the order in which Magento loads them, so the last row for a phrase wins. Those of
/// themes come last; a theme's ancestry tells which of them count, and in which order.
pub const DICTIONARIES: Table<Vec<Dictionary>> = Table::new(ROLE, "dictionaries");

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Dictionary {
    #[n(0)]
    pub locale: String,
    #[n(1)]
    pub file: String,
    #[n(2)]
    pub layer: Layer,
    /// The name of the module, language pack or theme.
    #[n(3)]
    pub component: String,
    /// A row that repeats its phrase is here only if it can undo another row.
    #[n(4)]
    pub rows: Vec<Row>,
}

word_enum! {
    Layer {
        /// A module that is off, whose dictionary Magento does not read.
        0 Unused = "module off",
        1 Module = "module",
        2 Pack = "language pack",
        3 Theme = "theme",
    }
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Row {
    #[n(0)]
    pub phrase: String,
    #[n(1)]
    pub text: String,
    #[n(2)]
    pub line: u32,
    /// Why Magento does not read it as it is meant.
    #[n(3)]
    pub fault: Option<RowFault>,
}

word_enum! {
    RowFault {
        0 ByteOrderMark = "PHP reads the file's byte order mark as a part of the first phrase",
        1 Utf16 = "the file is in UTF-16, and Magento reads UTF-8",
        2 LineEnd = "a carriage return alone does not end a row for PHP",
        3 Separator = "Magento takes only a comma between the phrase and its translation",
    }
}
