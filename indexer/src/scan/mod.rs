//! One file's text to its facts, in one parse. Nothing here looks at any other file.

mod browser;
mod credentials;
mod decode;
mod dialect;
mod markup;
mod named_secrets;
mod operations;
mod outline;
mod parser;
mod patch;
pub mod php;
mod phrases;
mod script;
mod secret_names;
mod spellings;
mod tags;
pub mod text;
pub mod unwanted;
pub mod xml;

use magesnap_format::records::facts::Facts;
use magesnap_format::records::file::{Diagnostic, File, FileKind, Language};
use magesnap_format::records::script::CONFIG_FILE;

pub use credentials::mask_credentials;
pub use decode::{decode, encoding_of};
pub use dialect::is_code;
pub use patch::{is_patch, parts as patch_parts};
pub use script::SYNTAX_ERROR as SCRIPT_SYNTAX_ERROR;

/// Changes whenever the code in this folder does.
pub const FINGERPRINT: &str = env!("MAGESNAP_SCANNER");

/// That of a file with this name, should it be text.
pub fn language(name: &str) -> Language {
    let other = || if tags::has_grammar(name) { Language::Source } else { Language::Text };
    Language::for_name(name).unwrap_or_else(other)
}

/// Broken source is ordinary input: what did parse is kept, beside the diagnostics.
pub fn scan(file: &File, text: &str) -> (Facts, Vec<Diagnostic>) {
    let class = &file.class;
    let mut facts = Facts::default();
    let mut diagnostics = Vec::new();
    facts.spellings = match class.language {
        Language::JavaScript if !class.development && !script::is_library(text) => {
            spellings::in_script(text)
        }
        Language::JavaScript | Language::Html => spellings::in_markup(text),
        Language::GraphQl => spellings::in_schema(text),
        Language::Markdown | Language::Csv | Language::Json => spellings::in_prose(text),
        // The names of PHP and XML come from their parse.
        Language::Php | Language::Template | Language::Xml | Language::Xsd | Language::Style => {
            Default::default()
        }
        Language::Source | Language::Text => Default::default(),
    };
    match class.language {
        Language::Php | Language::Template if class.development => {
            diagnostics = php::skim(text, &mut facts);
        }
        Language::Php | Language::Template => {
            diagnostics = php::scan(text, &mut facts);
            facts.phrases = phrases::of_php(&facts.symbols, &facts.code);
            if class.language == Language::Template {
                markup::scan(text, &mut facts);
            }
        }
        // A library's XML is its own data, such as the calendars of all locales.
        Language::Xml if file.is_plain_library() && !file.path.contains("/etc/") => {
            facts.spellings = spellings::in_prose(text);
        }
        Language::Xml => match xml::parse(text) {
            Ok(root) => {
                facts.outline = xml::outline(&root);
                facts.spellings = spellings::in_xml(text, &root);
                facts.xml = (!class.development).then_some(root);
                facts.phrases = facts.xml.as_ref().map(phrases::of_xml).unwrap_or_default();
            }
            Err(diagnostic) => {
                facts.spellings = spellings::in_script(text);
                diagnostics.push(diagnostic);
            }
        },
        Language::Xsd => facts.xml = xml::parse(text).ok().filter(|_| !class.development),
        Language::GraphQl => facts.outline = outline::graphql(text),
        Language::Markdown => facts.outline = outline::markdown(text),
        Language::JavaScript | Language::Html if class.development => {}
        Language::JavaScript if file.name() == CONFIG_FILE => {
            diagnostics = script::scan_configuration(text, &mut facts);
        }
        Language::JavaScript => diagnostics = script::scan(text, &mut facts),
        Language::Html if class.kind == FileKind::Email => markup::scan_email(text, &mut facts),
        Language::Html => markup::scan(text, &mut facts),
        Language::Source => facts.outline = tags::outline(file.name(), text),
        Language::Style | Language::Csv | Language::Json | Language::Text => {}
    }
    if may_run_in_browser(file) {
        browser::scan(text, class.language == Language::Template, &mut facts);
    }
    if may_send_graphql(file) {
        facts.operations = operations::scan(file.name(), text);
    }
    if operations::is_document(file.name()) {
        facts.outline.extend(operations::outline(&facts.operations));
    }
    (facts, diagnostics)
}

fn may_run_in_browser(file: &File) -> bool {
    !file.class.development
        && file.class.component.is_some()
        && matches!(file.class.language, Language::Template | Language::JavaScript)
}

fn may_send_graphql(file: &File) -> bool {
    match file.class.language {
        _ if is_patch(file.name()) => false,
        _ if file.class.development || file.is_plain_library() => false,
        Language::JavaScript | Language::Template | Language::Source | Language::Text => true,
        Language::Php => file.class.own,
        _ => false,
    }
}
