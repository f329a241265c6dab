//! One place where a symbol is written.

use magesnap_format::FileRef;
use magesnap_format::records::di::HookKind;
use magesnap_format::records::place::{Place, Span};
use magesnap_format::records::spelling::NameRole;

use crate::Symbol;
use crate::graph::Certainty;

#[derive(Clone)]
pub struct Occurrence<'a> {
    /// What is named here. Among the references of a symbol it may be a relative: a generated
    /// class, the same member of another type, or a class in the namespace. The class of a member
    /// is empty if it is not known.
    pub symbol: Symbol,
    pub file: FileRef<'a>,
    pub span: Span,
    pub line: u32,
    pub role: NameRole,
    pub form: Form,
    pub certainty: Certainty,
}

/// What the bytes of an occurrence hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The name of a member, or else the whole name. A class may have a leading backslash, and in a
    /// string doubled ones.
    Whole,
    /// The end of the name, whose start the file gives: an imported class, a template without its
    /// module, a relative script, or the last part of a config path, a column or a GraphQL field.
    Ending,
    /// The name that an import gives a class.
    Alias,
    /// `beforeSave` for `save`.
    Hook(HookKind),
    /// The module at the start of the id of a template, a script or an ACL resource.
    Prefix,
    /// Magento's other way to write it: a Knockout template's name, the path of a script, a URL
    /// without `index`, or a phrase with escapes.
    Other,
}

impl Occurrence<'_> {
    /// The others may mean the symbol, but nothing proves it.
    pub fn is_certain(&self) -> bool {
        self.certainty <= Certainty::Override
    }

    pub fn is_declaration(&self) -> bool {
        self.role == NameRole::Declaration
    }

    pub fn place(&self) -> Place {
        self.file.place(self.line).with_span(Some(self.span))
    }

    pub(super) fn written(self, form: Form) -> Self {
        Self { form, ..self }
    }

    pub(super) fn possible(self) -> Self {
        Self { certainty: Certainty::Name, ..self }
    }
}
