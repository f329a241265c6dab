//! Reads PHP files and templates: one parse gives all their facts.

mod code;
mod declarations;
mod doc;
mod literal;
mod members;
mod names;
mod properties;
mod returned;
mod skim;
mod syntax;
#[cfg(test)]
mod tests;
mod values;

use magesnap_format::records::facts::{Facts, Section};
use magesnap_format::records::file::Diagnostic;
use magesnap_format::records::php::{Symbols, short_name};

pub use returned::{Leaf, returned_leaves, returned_value};
use syntax::Tree;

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
