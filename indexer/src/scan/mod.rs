//! One file's text to its facts, in one parse. Nothing here looks at any other file.

mod decode;
mod outline;
pub mod php;
pub mod xml;

use magesnap_format::records::facts::Facts;
use magesnap_format::records::file::{Diagnostic, FileClass, Language};

pub use decode::{decode, first_undecodable_line};

/// Changes whenever the code in this folder does.
pub const FINGERPRINT: &str = env!("MAGESNAP_SCANNER");

/// Broken source is ordinary input: what did parse is kept, beside the diagnostics.
pub fn scan(class: &FileClass, text: &str) -> (Facts, Vec<Diagnostic>) {
    let mut facts = Facts::default();
    let mut diagnostics = Vec::new();
    match class.language {
        Language::Php | Language::Template if class.development => {
            diagnostics = php::skim(text, &mut facts);
        }
        Language::Php | Language::Template => diagnostics = php::scan(text, &mut facts),
        Language::Xml => match xml::parse(text) {
            Ok(root) => {
                facts.outline = xml::outline(&root);
                facts.xml = (!class.development).then_some(root);
            }
            Err(diagnostic) => diagnostics.push(diagnostic),
        },
        Language::GraphQl => facts.outline = outline::graphql(text),
        Language::Markdown => facts.outline = outline::markdown(text),
        Language::JavaScript
        | Language::Html
        | Language::Style
        | Language::Csv
        | Language::Json => {}
    }
    (facts, diagnostics)
}
