//! Runs tree-sitter and copies its tree.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::LazyLock;

use magesnap_format::records::file::{Diagnostic, PHP_SYNTAX_ERROR};
use tree_sitter::{Language, Parser, TreeCursor};

use super::kinds::Grammar;
use super::respell::{Respelled, respell};
use super::{Entry, Field, Kind, Tree};
use crate::scan::parser;

/// Each call of a chain and each `.` nests one level. Only tables of data go further.
const MAX_DEPTH: usize = 500;

static LANGUAGE: LazyLock<Language> = LazyLock::new(|| tree_sitter_php::LANGUAGE_PHP.into());
static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(&LANGUAGE));

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(parser::new(&LANGUAGE));
}

impl<'t> Tree<'t> {
    pub fn parse(text: &'t str) -> Self {
        Self::parse_without(text, &[])
    }

    /// The parser sees only the line ends of `gaps`, which are in the file's order.
    pub fn parse_without(text: &'t str, gaps: &[Range<usize>]) -> Self {
        let end = text.len() as u32;
        let root =
            Entry { kind: Kind::Other, field: Field::Other, start: 0, end, line: 1, after: 1 };
        let (comments, hidden_modifiers, diagnostics) = Default::default();
        let mut tree = Self { text, entries: vec![root], comments, hidden_modifiers, diagnostics };
        let input = Input::new(text, gaps);
        let parse = |text: &str| PARSER.with_borrow_mut(|it| parser::parse(it, text));
        let mut parsed = parse(&input.text);
        if parsed.as_ref().is_some_and(|parsed| parsed.root_node().has_error()) {
            let Respelled { text, modifiers } = respell(&input.text);
            tree.hidden_modifiers = modifiers.into_iter().map(|it| input.in_file(it)).collect();
            parsed = parse(&text);
        }
        let Some(parsed) = parsed else {
            let message = "the PHP is too tangled to parse; only its text is indexed";
            tree.diagnostics.push(Diagnostic::new(1, message));
            return tree;
        };
        if let Some(fault) = first_error(parsed.root_node()) {
            let bytes = input.in_file(fault.byte_range());
            tree.diagnostics
                .push(Diagnostic::new(line_of(fault), PHP_SYNTAX_ERROR).with_span(bytes));
        }
        tree.entries[0].kind = GRAMMAR.kind(parsed.root_node().kind_id());
        if let Some(line) = tree.copy(&mut parsed.walk(), &input) {
            let message = format!("PHP nested more than {MAX_DEPTH} deep is not indexed");
            tree.diagnostics.push(Diagnostic::new(line, message));
        }
        tree
    }

    /// Copies all below the root, and gives the first line that nests too deep.
    fn copy(&mut self, cursor: &mut TreeCursor<'_>, input: &Input) -> Option<u32> {
        let mut too_deep = None;
        let mut ancestors = vec![0];
        let mut arrived = cursor.goto_first_child();
        while let Some(&parent) = ancestors.last() {
            if !arrived {
                self.entries[parent].after = self.entries.len() as u32;
                ancestors.pop();
                cursor.goto_parent();
            } else if let Some(entry) = self.entry_at(cursor, self.entries[parent].kind, input) {
                let (is_leaf, line) = (entry.kind.is_leaf(), entry.line);
                self.entries.push(entry);
                if ancestors.len() > MAX_DEPTH {
                    too_deep.get_or_insert(line);
                } else if !is_leaf && cursor.goto_first_child() {
                    ancestors.push(self.entries.len() - 1);
                    continue;
                }
            }
            arrived = cursor.goto_next_sibling();
        }
        too_deep
    }

    fn entry_at(&mut self, cursor: &TreeCursor<'_>, parent: Kind, input: &Input) -> Option<Entry> {
        let (node, grammar) = (cursor.node(), &*GRAMMAR);
        let kind = grammar.kind(node.kind_id());
        if kind == Kind::Comment {
            let bytes = input.in_file(node.byte_range());
            if self.text.get(bytes.clone())?.starts_with("/*") {
                self.comments.push(bytes);
            }
            return None;
        }
        if kind == Kind::Ignored || (kind == Kind::Token && !parent.keeps_tokens()) {
            return None;
        }
        let bytes = input.in_file(node.byte_range());
        Some(Entry {
            kind,
            field: cursor.field_id().map_or(Field::Other, |id| grammar.field(id.get())),
            start: bytes.start as u32,
            end: bytes.end as u32,
            line: line_of(node),
            after: self.entries.len() as u32 + 1,
        })
    }
}

/// A file's text without its gaps.
struct Input {
    text: String,
    /// Where each part after a gap starts, in `text` and in the file.
    parts: Vec<(usize, usize)>,
}

impl Input {
    fn new(file: &str, gaps: &[Range<usize>]) -> Self {
        let (mut text, mut parts, mut copied) = (String::new(), Vec::new(), 0);
        for gap in gaps {
            text += &file[copied..gap.start];
            text.extend(file[gap.clone()].matches('\n'));
            parts.push((text.len(), gap.end));
            copied = gap.end;
        }
        Self { text: text + &file[copied..], parts }
    }

    fn in_file(&self, bytes: Range<usize>) -> Range<usize> {
        let moved = |offset: usize| {
            let before = &self.parts[..self.parts.partition_point(|(start, _)| *start <= offset)];
            before.last().map_or(offset, |(start, in_file)| in_file + offset - start)
        };
        moved(bytes.start)..moved(bytes.end)
    }
}

/// The first innermost error.
fn first_error(root: tree_sitter::Node<'_>) -> Option<tree_sitter::Node<'_>> {
    let mut cursor = root.walk();
    let mut node = Some(root).filter(|root| root.has_error())?;
    while let Some(child) = node.children(&mut cursor).find(|child| child.has_error()) {
        node = child;
    }
    // An error node holds all that was pending when the parser met the token it could not place.
    Some(node.children(&mut cursor).last().unwrap_or(node))
}

fn line_of(node: tree_sitter::Node<'_>) -> u32 {
    node.start_position().row as u32 + 1
}
