//! Every name that a file spells, with its exact bytes.

use std::collections::HashMap;

use minicbor::{Decode, Encode};

use super::list;
use super::names::Index;
use super::place::Span;
use crate::words::word_enum;

/// One place where a name is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spelling<'a> {
    pub kind: NameKind,
    /// A class is named in full, however it is written.
    pub name: &'a str,
    /// The class of a method or a constant, where the file alone tells it.
    pub owner: Option<&'a str>,
    pub role: NameRole,
    /// What is written: an alias, a name with doubled backslashes, the inside of a string.
    pub span: Span,
    pub line: u32,
}

word_enum! {
    NameKind {
        0 Class = "class",
        /// Also the start of a grouped import, and a string that ends in a backslash.
        1 Namespace = "namespace",
        2 Method = "method",
        /// Of a class or an enum.
        3 Constant = "constant",
        /// A [`Name::Word`](super::names::Name::Word), a table or column in SQL, or a name in a
        /// GraphQL schema.
        4 Word = "word",
    }
}

word_enum! {
    /// What a name does where it is written.
    NameRole {
        0 Declaration = "declaration",
        1 Import = "import",
        /// The `B` of `use A as B`.
        2 Alias = "alias",
        3 Extends = "extends",
        4 Implements = "implements",
        5 TraitUse = "trait use",
        6 Hint = "type hint",
        7 New = "new",
        /// The class before `::`.
        8 Scope = "scope",
        /// The class before `::class`.
        9 ClassName = "class name",
        10 Instanceof = "instanceof",
        11 Catch = "catch",
        12 Attribute = "attribute",
        /// In a tag of a doc comment.
        13 Doc = "doc tag",
        14 Call = "call",
        /// Of a constant.
        15 Read = "read",
        /// A method in `[$object, 'name']`, `'Class::name'` or `method_exists`.
        16 Callback = "callback",
        17 Mock = "mock",
        /// A string, or a table or column in one.
        18 String = "string",
        /// In XML or GraphQL.
        19 Value = "value",
        /// Inside a comment, prose or a longer string.
        20 Text = "text",
    }
}

impl NameKind {
    /// The index that has most files with a name of this kind. [`Index::Spelled`] has the rest.
    pub(crate) fn index(self) -> Index {
        match self {
            Self::Class | Self::Namespace => Index::Class,
            Self::Method => Index::Call,
            Self::Constant => Index::Constant,
            Self::Word => Index::Text,
        }
    }
}

/// The spellings of one file, in its order. They never overlap.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Spellings {
    #[cbor(n(0), decode_with = "list::decode")]
    forms: Vec<Form>,
    /// For each spelling, the position of its form.
    #[cbor(n(1), decode_with = "list::decode")]
    order: Vec<u32>,
    /// For each spelling, the bytes since the one before, which compress better than offsets.
    #[cbor(n(2), decode_with = "list::decode")]
    gaps: Vec<u32>,
    /// And the lines since the one before.
    #[cbor(n(3), decode_with = "list::decode")]
    line_gaps: Vec<u32>,
}

/// All of a [`Spelling`] but where it is.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
struct Form {
    #[n(0)]
    kind: NameKind,
    #[n(1)]
    role: NameRole,
    #[n(2)]
    length: u32,
    #[n(3)]
    name: String,
    #[n(4)]
    owner: Option<String>,
}

impl Spellings {
    /// Of two that overlap, the one that starts first or was given first stays.
    pub fn new(mut all: Vec<Spelling<'_>>) -> Self {
        all.sort_by_key(|spelling| spelling.span.start);
        let (mut spellings, mut positions) = (Self::default(), HashMap::new());
        let (mut end, mut last_line) = (0, 0);
        for Spelling { kind, name, owner, role, span, line } in all {
            let Some(gap) = span.start.checked_sub(end) else { continue };
            let length = span.end - span.start;
            let position =
                positions.entry((kind, role, length, name, owner)).or_insert_with(|| {
                    let (name, owner) = (name.to_owned(), owner.map(str::to_owned));
                    spellings.forms.push(Form { kind, role, length, name, owner });
                    spellings.forms.len() as u32 - 1
                });
            spellings.order.push(*position);
            spellings.gaps.push(gap);
            spellings.line_gaps.push(line.saturating_sub(last_line));
            (end, last_line) = (span.end, line);
        }
        spellings
    }

    pub fn iter(&self) -> impl Iterator<Item = Spelling<'_>> {
        let rows = self.order.iter().zip(self.gaps.iter().zip(&self.line_gaps));
        rows.scan((0_u32, 0_u32), |(end, line), (&position, (&gap, &line_gap))| {
            let Form { kind, role, length, name, owner } = self.forms.get(position as usize)?;
            let start = end.checked_add(gap)?;
            *end = start.checked_add(*length)?;
            *line = line.checked_add(line_gap)?;
            let (span, line) = (Span { start, end: *end }, *line);
            Some(Spelling { kind: *kind, name, owner: owner.as_deref(), role: *role, span, line })
        })
    }

    /// The spelling under a cursor, which may stand just after it.
    pub fn at(&self, offset: u32) -> Option<Spelling<'_>> {
        self.iter().find(|spelling| spelling.span.touches(offset))
    }

    /// The methods that strings name, as callbacks and mocks do. They may repeat.
    pub(super) fn methods_in_strings(&self) -> impl Iterator<Item = &str> {
        let forms = self.forms.iter();
        forms
            .filter(|it| matches!(it.role, NameRole::Callback | NameRole::Mock))
            .map(|it| &*it.name)
    }

    /// They may repeat.
    pub(super) fn names(&self) -> impl Iterator<Item = (NameKind, &str)> {
        self.forms.iter().map(|form| (form.kind, form.name.as_str()))
    }
}
