//! tree-sitter's JavaScript tree, with the text that its nodes stand for.

use std::cell::RefCell;

use magesnap_format::records::file::Diagnostic;
use magesnap_format::records::place::Lines;
use tree_sitter::Parser;

use crate::scan::parser;

use crate::scan::text::unescape;

pub const SYNTAX_ERROR: &str =
    "JavaScript syntax error; the code around it may be missing from answers";

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(parser::new(&tree_sitter_javascript::LANGUAGE.into()));
}

pub struct Tree<'t> {
    text: &'t str,
    parsed: Option<tree_sitter::Tree>,
}

impl<'t> Tree<'t> {
    pub fn parse(text: &'t str) -> Self {
        Self { text, parsed: PARSER.with_borrow_mut(|it| parser::parse(it, text)) }
    }

    pub fn root(&self) -> Option<Node<'_>> {
        Some(Node { raw: self.parsed.as_ref()?.root_node(), source: self.text })
    }

    /// The first innermost error.
    pub fn fault(&self) -> Option<Diagnostic> {
        let Some(root) = self.root() else {
            let message = "the JavaScript is too tangled to parse; only its text is indexed";
            return Some(Diagnostic::new(1, message));
        };
        let mut cursor = root.raw.walk();
        let mut node = Some(root.raw).filter(|node| node.has_error())?;
        while let Some(child) = node.children(&mut cursor).find(|child| child.has_error()) {
            node = child;
        }
        Some(Diagnostic::new(root.beside(node).line(), SYNTAX_ERROR).with_span(node.byte_range()))
    }
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    raw: tree_sitter::Node<'t>,
    source: &'t str,
}

/// A part of a string that is joined with `+` or written with backticks.
pub enum Part<'t> {
    Text(String),
    Value(Node<'t>),
}

impl<'t> Node<'t> {
    fn beside(self, raw: tree_sitter::Node<'t>) -> Self {
        Self { raw, ..self }
    }

    pub fn kind(self) -> &'t str {
        self.raw.kind()
    }

    pub fn text(self) -> &'t str {
        self.source.get(self.raw.byte_range()).unwrap_or_default()
    }

    pub fn line(self) -> u32 {
        self.raw.start_position().row as u32 + 1
    }

    pub fn lines(self) -> Lines {
        Lines { start: self.line(), end: self.raw.end_position().row as u32 + 1 }
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.raw.child_by_field_name(name).map(|raw| self.beside(raw))
    }

    /// Without punctuation and comments.
    pub fn children(self) -> Vec<Self> {
        let mut cursor = self.raw.walk();
        let children = self.raw.named_children(&mut cursor).filter(|raw| raw.kind() != "comment");
        children.map(|raw| self.beside(raw)).collect()
    }

    pub fn arguments(self) -> Vec<Self> {
        self.field("arguments").map(Self::children).unwrap_or_default()
    }

    /// Without the parentheses around it.
    pub fn unwrapped(mut self) -> Self {
        while self.kind() == "parenthesized_expression"
            && let [inner] = self.children()[..]
        {
            self = inner;
        }
        self
    }

    /// Gives this node and each named one below it, in order, with its ancestors up to this one.
    pub fn walk(self, mut visit: impl FnMut(Self, &[Self])) {
        let (mut cursor, mut ancestors) = (self.raw.walk(), Vec::new());
        loop {
            let node = self.beside(cursor.node());
            if node.raw.is_named() {
                visit(node, &ancestors);
                if cursor.goto_first_child() {
                    ancestors.push(node);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                if ancestors.pop().is_none() {
                    return;
                }
                cursor.goto_parent();
            }
        }
    }

    pub fn is_function(self) -> bool {
        matches!(self.kind(), "function_expression" | "arrow_function" | "generator_function")
    }

    pub fn is_sum(self) -> bool {
        self.kind() == "binary_expression" && self.operator() == "+"
    }

    pub fn operator(self) -> &'t str {
        self.field("operator").map_or("", Self::text)
    }

    /// The name that a key, a variable or the last property of a chain has.
    pub fn name(self) -> Option<String> {
        match self.kind() {
            "string" => self.string(),
            "member_expression" => self.field("property").map(|name| name.text().to_owned()),
            "identifier" | "property_identifier" | "number" => Some(self.text().to_owned()),
            _ => None,
        }
    }

    /// The value of a string that has no computed part.
    pub fn string(self) -> Option<String> {
        let text = |part| if let Part::Text(text) = part { Some(text) } else { None };
        self.parts().into_iter().map(text).collect()
    }

    pub fn parts(self) -> Vec<Part<'t>> {
        let (mut parts, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            match node.kind() {
                "string" | "template_string" => {
                    parts.extend(node.children().into_iter().map(|piece| match piece.kind() {
                        "template_substitution" => {
                            Part::Value(piece.children().pop().unwrap_or(piece))
                        }
                        _ => Part::Text(unescape(piece.text())),
                    }));
                }
                _ if node.is_sum() => {
                    pending.extend(["right", "left"].iter().filter_map(|side| node.field(side)));
                }
                _ => parts.push(Part::Value(node)),
            }
        }
        parts
    }
}
