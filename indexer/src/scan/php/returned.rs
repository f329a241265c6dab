//! Reads a file that returns an array, such as `app/etc/config.php`.

use std::ops::Range;

use magesnap_format::records::php::Expression;

use super::names::Names;
use super::syntax::{Kind, Node, Tree};
use super::values;

/// The value of the file's top-level `return`.
pub fn returned_value(text: &str) -> Option<Expression> {
    let tree = Tree::parse(text);
    let (value, names) = returned(tree.root())?;
    Some(values::constant(value, &names))
}

/// A value inside a returned array that is no array, boolean or null.
#[derive(Debug, PartialEq)]
pub struct Leaf {
    /// The keys that lead to it. An item without a key has its position.
    pub path: Vec<String>,
    /// Its source, with the quotes of a string.
    pub bytes: Range<usize>,
}

/// The leaves of the file's top-level `return`, in the file's order. A file that did not parse
/// gives `None`, since some of its values could be missing.
pub fn returned_leaves(text: &str) -> Option<Vec<Leaf>> {
    let tree = Tree::parse(text);
    let (value, names) = returned(tree.root()).filter(|_| tree.diagnostics.is_empty())?;
    let mut leaves = Vec::new();
    collect_leaves(value, &names, &mut Vec::new(), &mut leaves);
    Some(leaves)
}

fn returned(root: Node<'_>) -> Option<(Node<'_>, Names)> {
    let mut names = Names::default();
    for statement in root.children() {
        match statement.kind() {
            Kind::Namespace => names = Names::in_namespace(statement.name()),
            Kind::Import => names.import(statement),
            Kind::Return => return Some((statement.first()?, names)),
            _ => {}
        }
    }
    None
}

fn collect_leaves(node: Node<'_>, names: &Names, path: &mut Vec<String>, leaves: &mut Vec<Leaf>) {
    let node = node.unwrapped();
    match node.kind() {
        Kind::Array => {
            for (position, (key, value)) in node.array_items().enumerate() {
                path.push(match key {
                    Some(key) => {
                        values::constant(key, names).to_text().unwrap_or_else(|| key.text().into())
                    }
                    None => position.to_string(),
                });
                collect_leaves(value, names, path, leaves);
                path.pop();
            }
        }
        Kind::Null | Kind::Boolean => {}
        _ => leaves.push(Leaf { path: path.clone(), bytes: node.bytes() }),
    }
}
