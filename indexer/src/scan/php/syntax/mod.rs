//! A compact copy of the syntax tree.
//!
//! One pass of a cursor copies the nodes that matter into an array, where a child or a field costs
//! a few comparisons and no call into tree-sitter. The copy has a bounded depth, so that all code
//! that reads it may recurse.

mod kinds;
mod parse;
mod respell;

use std::ops::Range;

use magesnap_format::records::file::Diagnostic;
use magesnap_format::records::place::Span;

pub use kinds::{Field, Kind};

pub struct Tree<'t> {
    text: &'t str,
    /// Each node is followed by its descendants. The first is the root.
    entries: Vec<Entry>,
    /// The block comments, in the file's order.
    comments: Vec<Range<usize>>,
    /// The modifiers of parameters that have no node, in the file's order.
    hidden_modifiers: Vec<Range<usize>>,
    pub diagnostics: Vec<Diagnostic>,
}

struct Entry {
    kind: Kind,
    field: Field,
    start: u32,
    end: u32,
    line: u32,
    /// The position after its last descendant.
    after: u32,
}

impl Tree<'_> {
    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl<'t> Node<'t> {
    fn entry(self) -> &'t Entry {
        &self.tree.entries[self.index as usize]
    }

    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    /// The field that it fills in its parent.
    pub fn role(self) -> Field {
        self.entry().field
    }

    pub fn bytes(self) -> Range<usize> {
        self.entry().start as usize..self.entry().end as usize
    }

    pub fn text(self) -> &'t str {
        self.source(self.bytes())
    }

    /// The span of a name, or of a variable without its `$`.
    pub fn name_span(self) -> Option<Span> {
        let bytes = self.bytes();
        Some(Span::from(bytes.start + usize::from(self.is(Kind::Variable))..bytes.end))
    }

    /// The text of its name, if it has one.
    pub fn name(self) -> &'t str {
        self.field(Field::Name).map_or("", Self::text)
    }

    pub fn file(self) -> &'t str {
        self.tree.text
    }

    /// The modifiers of a declaration that starts after the byte `start`.
    pub fn modifiers_since(self, start: usize) -> impl Iterator<Item = &'t str> {
        let hidden = &self.tree.hidden_modifiers;
        let later = hidden[hidden.partition_point(|bytes| bytes.start < start)..].iter();
        let end = self.field(Field::Name).map_or(start, |name| name.bytes().start);
        let hidden = later.take_while(move |bytes| bytes.end <= end);
        let nodes = self.children().filter(|child| child.is(Kind::Modifier)).map(Self::text);
        nodes.chain(hidden.map(move |bytes| self.source(bytes.clone())))
    }

    /// Any part of the file.
    pub fn source(self, bytes: Range<usize>) -> &'t str {
        self.tree.text.get(bytes).unwrap_or_default()
    }

    pub fn line(self) -> u32 {
        self.entry().line
    }

    pub fn last_line(self) -> u32 {
        let last = Self { index: self.entry().after - 1, ..self };
        let rest = self.source(last.bytes().start..self.bytes().end);
        last.line() + memchr::memchr_iter(b'\n', rest.as_bytes()).count() as u32
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let after = self.entry().after;
        let at = move |index| (index < after).then_some(Self { index, ..self });
        std::iter::successors(at(self.index + 1), move |child| at(child.entry().after))
    }

    /// The node itself and all below it, in the file's order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().after).map(move |index| Self { index, ..self })
    }

    pub fn first(self) -> Option<Self> {
        self.children().next()
    }

    pub fn child(self, kind: Kind) -> Option<Self> {
        self.children().find(|child| child.is(kind))
    }

    pub fn field(self, field: Field) -> Option<Self> {
        self.children().find(|child| child.role() == field)
    }

    pub fn operator(self) -> &'t str {
        self.field(Field::Operator).map_or("", Self::text)
    }

    /// The expression inside any parentheses, `@` and `&`.
    pub fn unwrapped(mut self) -> Self {
        while let (Kind::Parentheses | Kind::ByReference, Some(inner)) = (self.kind(), self.first())
        {
            self = inner;
        }
        self
    }

    /// The name of a plain variable, without its `$`.
    pub fn variable(self) -> Option<&'t str> {
        self.is(Kind::Variable).then(|| self.text().trim_start_matches('$'))
    }

    /// The name of the property in `$this->name`.
    pub fn own_property(self) -> Option<&'t str> {
        let name = self.field(Field::Name).filter(|name| name.is(Kind::Name))?;
        (self.is(Kind::PropertyAccess) && self.first()?.text() == "$this").then(|| name.text())
    }

    /// The keys and values of an array literal.
    pub fn array_items(self) -> impl Iterator<Item = (Option<Self>, Self)> {
        self.children().filter(|item| item.is(Kind::ArrayItem)).filter_map(|item| {
            let mut parts = item.children();
            let first = parts.next()?;
            Some(parts.last().map_or((None, first), |value| (Some(first), value)))
        })
    }

    /// The values that a call or a `new` is given.
    pub fn arguments(self) -> impl Iterator<Item = Self> {
        let arguments = self.child(Kind::Arguments).into_iter().flat_map(Self::children);
        arguments.filter_map(|argument| argument.children().last())
    }

    /// The block comments between the byte `start` and the node.
    pub fn comments_since(self, start: usize) -> impl Iterator<Item = &'t str> {
        let comments = &self.tree.comments;
        let later = comments[comments.partition_point(|comment| comment.start < start)..].iter();
        let before = later.take_while(move |comment| comment.end <= self.bytes().start);
        before.map(move |comment| self.source(comment.clone()))
    }

    /// The doc comment of a declaration: the last one with nothing but comments after it.
    pub fn doc_comment(self) -> &'t str {
        let mut end = self.bytes().start;
        let before = self.tree.comments.partition_point(|comment| comment.end <= end);
        for comment in self.tree.comments[..before].iter().rev() {
            let mut between = self.source(comment.end..end).lines().map(str::trim_start);
            if !between.all(|line| line.is_empty() || line.starts_with(['/', '#'])) {
                break;
            }
            let text = self.source(comment.clone());
            if text.starts_with("/**") {
                return text;
            }
            end = comment.start;
        }
        ""
    }
}
