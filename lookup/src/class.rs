//! A declared type, whether a file of the shop or PHP itself declares it.

use std::ops::Deref;
use std::sync::OnceLock;

use magesnap_format::records::code::Code;
use magesnap_format::records::file::FileClass;
use magesnap_format::records::php::Type;
use magesnap_format::records::place::Place;

/// A class, interface, trait or enum, with its file.
#[derive(Debug)]
pub struct Class {
    pub file: String,
    pub file_class: FileClass,
    pub declaration: Type,
    pub(crate) code: OnceLock<Code>,
}

impl Class {
    pub(crate) fn new(file: String, file_class: FileClass, declaration: Type) -> Self {
        Self { file, file_class, declaration, code: OnceLock::new() }
    }

    /// Whether it is PHP's own, which only [`Linked`](crate::types::Linked) gives.
    pub fn is_builtin(&self) -> bool {
        self.file.is_empty()
    }

    pub fn place(&self) -> Place {
        Place::new(&self.file, self.lines.start).with_span(self.name_span)
    }
}

impl Deref for Class {
    type Target = Type;

    fn deref(&self) -> &Type {
        &self.declaration
    }
}
