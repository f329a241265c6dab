//! Runs tree-sitter and copies its tree.

use std::cell::RefCell;
use std::sync::LazyLock;

use magesnap_format::records::file::Diagnostic;
use tree_sitter::{Language, Parser, TreeCursor};

use super::kinds::Grammar;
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
        let root =
            Entry { kind: Kind::Other, field: Field::Other, start: 0, end: 0, line: 1, after: 1 };
        let mut tree =
            Self { text, entries: vec![root], comments: Vec::new(), diagnostics: Vec::new() };
        let Some(parsed) = PARSER.with_borrow_mut(|it| parser::parse(it, text)) else {
            tree.report(1, "the PHP is too tangled to parse; only its text is indexed");
            return tree;
        };
        if let Some(line) = first_error(parsed.root_node()) {
            tree.report(line, "PHP syntax error; the code around it may be missing from answers");
        }
        tree.entries[0].end = text.len() as u32;
        tree.entries[0].kind = GRAMMAR.kind(parsed.root_node().kind_id());
        if let Some(line) = tree.copy(&mut parsed.walk()) {
            tree.report(line, &format!("PHP nested more than {MAX_DEPTH} deep is not indexed"));
        }
        tree
    }

    fn report(&mut self, line: u32, message: &str) {
        self.diagnostics.push(Diagnostic { line, message: message.to_owned() });
    }

    /// Copies all below the root, and gives the first line that nests too deep.
    fn copy(&mut self, cursor: &mut TreeCursor<'_>) -> Option<u32> {
        let grammar = &*GRAMMAR;
        let mut too_deep = None;
        let mut ancestors = vec![0];
        let mut arrived = cursor.goto_first_child();
        while let Some(&parent) = ancestors.last() {
            if !arrived {
                self.entries[parent].after = self.entries.len() as u32;
                ancestors.pop();
                cursor.goto_parent();
            } else if let Some(entry) = self.entry_at(cursor, self.entries[parent].kind, grammar) {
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

    fn entry_at(
        &mut self,
        cursor: &TreeCursor<'_>,
        parent: Kind,
        grammar: &Grammar,
    ) -> Option<Entry> {
        let node = cursor.node();
        let kind = grammar.kind(node.kind_id());
        if kind == Kind::Comment {
            let bytes = node.byte_range();
            if self.text.get(bytes.clone())?.starts_with("/*") {
                self.comments.push(bytes);
            }
            return None;
        }
        if kind == Kind::Ignored || (kind == Kind::Token && !parent.keeps_tokens()) {
            return None;
        }
        Some(Entry {
            kind,
            field: cursor.field_id().map_or(Field::Other, |id| grammar.field(id.get())),
            start: node.start_byte() as u32,
            end: node.end_byte() as u32,
            line: line_of(node),
            after: self.entries.len() as u32 + 1,
        })
    }
}

/// The line of the first innermost error.
fn first_error(root: tree_sitter::Node<'_>) -> Option<u32> {
    // The grammar lacks the comma that PHP allows at the end of a group of imports.
    let is_faulty = |node: &tree_sitter::Node<'_>| {
        node.has_error() && GRAMMAR.kind(node.kind_id()) != Kind::Import
    };
    let mut cursor = root.walk();
    let mut node = Some(root).filter(is_faulty)?;
    while let Some(child) = node.children(&mut cursor).find(is_faulty) {
        node = child;
    }
    if !node.is_error() && node.children(&mut cursor).any(|child| child.has_error()) {
        return None;
    }
    // An error node holds all that was pending when the parser met the token it could not place.
    Some(line_of(node.children(&mut cursor).last().unwrap_or(node)))
}

fn line_of(node: tree_sitter::Node<'_>) -> u32 {
    node.start_position().row as u32 + 1
}
