//! What PHP refuses in a file that tree-sitter's more lenient grammar accepts.
//!
//! Mirrors the checks of `zend_compile.c` that one file can fail, as far as every release since
//! PHP 8.1 makes them. Its warnings and deprecations count, since Magento's error handler throws.

mod expressions;
mod functions;
mod header;
mod types;

use std::ops::Range;

use magesnap_format::records::file::Diagnostic;

use super::syntax::{Kind, Node};
use super::tokens::Tokens;

/// PHP itself stops at the first.
const MAX_FAULTS: usize = 10;

pub fn find(root: Node<'_>, tokens: &Tokens<'_>) -> Vec<Diagnostic> {
    let mut faults = Faults::default();
    faults.header(root, tokens);
    faults.tags(tokens);
    faults.visit(root, Around::default());
    faults.0.sort_by_key(|fault| fault.span);
    faults.0
}

/// What is wrong with a byte order mark before `text`, which PHP takes for output.
pub fn fault_of_bom(text: &str) -> Option<Diagnostic> {
    let tokens = Tokens::read(text);
    let must_lead = tokens.code.iter().take(3).any(|it| it.is_any(&["namespace", "strict_types"]));
    let message =
        "a byte order mark is output, which must not come before `namespace` or `declare`";
    must_lead.then(|| Diagnostic::new(1, message))
}

#[derive(Default)]
struct Faults(Vec<Diagnostic>);

/// What encloses a node.
#[derive(Clone, Copy, Default)]
struct Around {
    /// Whether it is in a block other than that of a namespace.
    is_nested: bool,
    /// The loops and switches of its function.
    loops: usize,
    /// Whether the innermost of them is a switch.
    in_switch: bool,
    /// Whether it is in a class that extends nothing, and in no closure.
    lacks_parent: bool,
}

impl Faults {
    fn add(&mut self, node: Node<'_>, message: impl Into<String>) {
        let (start, first_line) = (node.bytes().start, node.text().lines().next());
        self.add_at(node.line(), start..start + first_line.map_or(0, str::len), message);
    }

    fn add_at(&mut self, line: u32, bytes: Range<usize>, message: impl Into<String>) {
        if self.0.len() < MAX_FAULTS {
            self.0.push(Diagnostic::new(line, message).with_span(bytes));
        }
    }

    /// Adds the first of the messages whose condition holds.
    fn first_of<const N: usize>(&mut self, node: Node<'_>, cases: [(bool, &str); N]) {
        if let Some((_, message)) = cases.into_iter().find(|(holds, _)| *holds) {
            self.add(node, message);
        }
    }

    fn visit(&mut self, node: Node<'_>, around: Around) {
        let mut inner = around;
        match node.kind() {
            Kind::Class | Kind::Interface | Kind::Trait | Kind::Enum | Kind::AnonymousClass => {
                self.declaration(node);
                // The arguments of an anonymous class belong to the class around it.
                inner.lacks_parent = node.is(Kind::Class) && node.child(Kind::Extends).is_none();
            }
            Kind::Method | Kind::Function | Kind::Closure | Kind::ArrowFunction => {
                self.function(node);
                let lacks_parent = around.lacks_parent && node.is(Kind::Method);
                inner = Around { is_nested: true, lacks_parent, ..Around::default() };
            }
            Kind::Loop | Kind::Foreach | Kind::Switch => {
                let in_switch = node.is(Kind::Switch);
                inner = Around { is_nested: true, loops: around.loops + 1, in_switch, ..around };
            }
            Kind::If | Kind::Try => inner.is_nested = true,
            Kind::Import | Kind::Namespace | Kind::Declare
                if around.is_nested
                    && (!node.is(Kind::Declare) || header::is_strict_types(node)) =>
            {
                self.add(node, "this statement must stand outside every function and block");
            }
            _ => {}
        }
        self.expression(node, around);
        node.children().for_each(|child| self.visit(child, inner));
    }
}
