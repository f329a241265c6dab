//! Reads JavaScript: one parse gives all of a script's facts.

mod config;
mod reader;
mod syntax;
mod variables;

use magesnap_format::records::facts::Facts;
use magesnap_format::records::file::Diagnostic;

use super::markup;
use syntax::Tree;

pub use syntax::SYNTAX_ERROR;

/// A longer script is a library, unless it speaks to Magento.
const MAX_COMPONENT: usize = 80 << 10;
const MAX_PARSED: usize = 1 << 20;
/// With lines this long on average, a script is minified, whatever its name says.
const MINIFIED_LINE: usize = 1000;

/// Fills `facts` with what parsed, and tells what did not.
pub fn scan(text: &str, facts: &mut Facts) -> Vec<Diagnostic> {
    if is_library(text) {
        markup::skim_library(text, facts);
        return Vec::new();
    }
    let tree = Tree::parse(text);
    tree.root().into_iter().for_each(|root| reader::read(root, facts));
    Vec::from_iter(tree.fault())
}

/// The same for a `requirejs-config.js`, whose value is worked out too.
pub fn scan_configuration(text: &str, facts: &mut Facts) -> Vec<Diagnostic> {
    let tree = Tree::parse(text);
    if let Some(root) = tree.root() {
        reader::read(root, facts);
        facts.requirejs = config::evaluate(root);
    }
    Vec::from_iter(tree.fault())
}

/// Libraries are half of a shop's JavaScript by size, and only their dependencies matter.
pub fn is_library(text: &str) -> bool {
    let speaks_to_magento =
        || ["mage/", "mage.__", "Magento_", "uiComponent"].iter().any(|sign| text.contains(sign));
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
    text.len() > MAX_PARSED
        || text.len() / lines > MINIFIED_LINE
        || text.len() > MAX_COMPONENT && !speaks_to_magento()
}
