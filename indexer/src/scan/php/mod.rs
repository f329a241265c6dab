//! Reads PHP files and templates: one parse gives all their facts.

mod code;
mod conditions;
mod declarations;
mod doc;
mod faults;
mod literal;
mod members;
mod names;
mod properties;
mod returned;
mod skim;
mod spellings;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod values;

use magesnap_format::records::facts::{Facts, Section};
use magesnap_format::records::file::{Diagnostic, PHP_SYNTAX_ERROR};
use magesnap_format::records::php::{Symbols, short_name};

pub use faults::fault_of_bom;
pub use returned::{Leaf, returned_leaves, returned_value};
use syntax::Tree;
pub use tokens::{Token, TokenKind, Tokens};

/// Fills `facts` with what parsed, and tells what did not.
pub fn scan(text: &str, facts: &mut Facts) -> Vec<Diagnostic> {
    let tree = Tree::parse(text);
    let tokens = Tokens::read(text);
    let (mut symbols, names) = declarations::read(tree.root());
    if tree.diagnostics.is_empty() {
        symbols.faults = faults::find(tree.root(), &tokens);
    }
    facts.outline = outline(&symbols);
    facts.code = code::read(tree.root(), &symbols, &names);
    facts.spellings = spellings::read(text, &tokens, false);
    facts.symbols = symbols;
    tree.diagnostics
}

/// Like [`scan`], for a test or a development package, whose bodies are not parsed.
pub fn skim(text: &str, facts: &mut Facts) -> Vec<Diagnostic> {
    let tokens = Tokens::read(text);
    let tree = Tree::parse_without(text, &skim::unparsed(text, &tokens.code));
    let (mut symbols, names) = declarations::read(tree.root());
    let methods = symbols.types.iter_mut().flat_map(|declared| &mut declared.methods);
    methods.chain(&mut symbols.functions).for_each(|method| method.returns_value = None);
    facts.outline = outline(&symbols);
    facts.code = skim::code(&tokens.code, &symbols, &names);
    facts.spellings = spellings::read(text, &tokens, true);
    facts.symbols = symbols;
    tree.diagnostics
}

/// The line at which PHP gives up, for a file whose text must not be stored as it is.
pub fn syntax_error(text: &str) -> Option<u32> {
    Tree::parse(text).diagnostics.iter().find(|it| it.message == PHP_SYNTAX_ERROR).map(|it| it.line)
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
