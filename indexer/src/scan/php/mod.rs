//! Reads PHP files and templates: one parse gives all their facts.

mod code;
mod declarations;
mod doc;
mod literal;
mod members;
mod names;
mod properties;
mod skim;
mod syntax;
#[cfg(test)]
mod tests;
mod values;

use std::ops::Range;

use magesnap_format::records::facts::{Facts, Section};
use magesnap_format::records::file::Diagnostic;
use magesnap_format::records::php::{Expression, Symbols, short_name};

use names::Names;
use syntax::{Kind, Node, Tree};

/// Fills `facts` with what parsed, and tells what did not.
pub fn scan(text: &str, facts: &mut Facts) -> Vec<Diagnostic> {
    let tree = Tree::parse(text);
    if !tree.diagnostics.is_empty() && text.contains("<?=") {
        // The grammar lacks the commas that `<?=` allows, as `echo` does.
        return scan(&text.replace("<?=", "<?php echo "), facts);
    }
    (facts.symbols, _) = declarations::read(tree.root());
    facts.outline = outline(&facts.symbols);
    facts.code = code::read(tree.root(), &facts.symbols);
    tree.diagnostics
}

/// Like [`scan`], for a test or a development package, whose bodies are not parsed.
pub fn skim(text: &str, facts: &mut Facts) -> Vec<Diagnostic> {
    let tokens = skim::tokens(text);
    let skeleton = skim::skeleton(text, &tokens);
    let tree = Tree::parse(&skeleton);
    let (symbols, names) = declarations::read(tree.root());
    facts.outline = outline(&symbols);
    facts.code = skim::code(&tokens, &symbols, &names);
    facts.symbols = symbols;
    tree.diagnostics
}

/// The value of the file's top-level `return`, as in `app/etc/config.php`.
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
            Kind::Namespace => names = Names::in_namespace(statement),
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

fn outline(symbols: &Symbols) -> Vec<Section> {
    let mut sections = Vec::new();
    for declared in &symbols.types {
        let class = short_name(&declared.name);
        sections.push(Section { name: class.to_owned(), lines: declared.lines });
        sections.extend(declared.methods.iter().map(|method| Section {
            name: format!("{class}::{}", method.name),
            lines: method.lines,
        }));
    }
    let functions = symbols.functions.iter();
    sections.extend(functions.map(|f| Section { name: f.name.clone(), lines: f.lines }));
    sections.sort_by_key(|section| section.lines.start);
    sections
}
