//! The name that a file goes by, and the names of the files that it uses.

use std::iter;

use magesnap_format::records::code::Value;
use magesnap_format::records::file::Language;
use magesnap_format::records::php::{Type, classes_in};
use magesnap_format::search::links::FileLinks;
use magesnap_models::Term;

use super::Document;

pub fn links_of(document: &Document<'_>) -> FileLinks {
    let (class, facts) = (&document.file.class, document.facts);
    if class.development
        || matches!(class.language, Language::Csv | Language::Json | Language::Xsd | Language::Text)
    {
        return FileLinks::default();
    }
    // Only the scanner knows the full name of a class that is written without its namespace.
    let in_bodies = facts.code.values.iter().filter_map(|value| match value {
        Value::Class(name) => Some(name.as_str()),
        _ => None,
    });
    let classes = facts.symbols.types.iter().flat_map(classes_in_signatures).chain(in_bodies);
    let used = classes.map(Term::name).chain(spelled_names(document.text).filter_map(used_name));
    let name = own_name(document);
    let mut uses: Vec<u32> = used.filter(|used| Some(*used) != name).map(|used| used.0).collect();
    uses.sort_unstable();
    uses.dedup();
    FileLinks { name: name.map(|name| name.0), uses }
}

fn classes_in_signatures(declared: &Type) -> impl Iterator<Item = &str> {
    let parameters = declared.methods.iter().flat_map(|method| &method.parameters);
    let hinted = parameters.filter_map(|parameter| parameter.best_hint()).flat_map(classes_in);
    declared.parent.iter().chain(&declared.interfaces).map(String::as_str).chain(hinted)
}

/// A theme's override has the name of the file that it replaces.
fn own_name(document: &Document<'_>) -> Option<Term> {
    if let Some(declared) = document.facts.symbols.types.first() {
        return Some(Term::name(&declared.name));
    }
    let path = document.file.path.as_str();
    let (folder, id) = ["/web/", "/templates/"].iter().find_map(|mark| path.split_once(mark))?;
    let overridden = folder.rsplit('/').next().filter(|folder| is_module(folder));
    let module = overridden.or(document.file.class.component.as_deref());
    Some(view_name(module.unwrap_or_default(), id))
}

fn used_name(spelled: &str) -> Option<Term> {
    let (head, rest) = spelled.split_once([':', '/']).unwrap_or((spelled, ""));
    match head {
        "mage" => Some(view_name("", spelled)),
        _ if head.contains('\\') => {
            head.trim_start_matches('\\').starts_with(char::is_uppercase).then(|| Term::name(head))
        }
        _ => is_module(head).then(|| view_name(head, rest)),
    }
}

/// Knockout leaves out the folder `template`, and RequireJS the extension.
fn view_name(module: &str, id: &str) -> Term {
    let id = id.strip_prefix("template/").unwrap_or(id);
    let stem = [".js", ".html"].iter().find_map(|extension| id.strip_suffix(extension));
    Term::name(&[module, stem.unwrap_or(id)].concat())
}

fn is_module(text: &str) -> bool {
    let is_name = |name: &str| name.starts_with(char::is_uppercase);
    text.split_once('_').is_some_and(|(vendor, module)| is_name(vendor) && is_name(module))
}

/// The runs of `text` that could be a class or a path, since they hold a separator.
pub(super) fn spelled_names(mut text: &str) -> impl Iterator<Item = &str> {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.:/\\".contains(byte);
    iter::from_fn(move || {
        let bytes = text.as_bytes();
        let separator = memchr::memchr3(b'\\', b'/', b':', bytes)?;
        let start = separator - bytes[..separator].iter().rev().take_while(|b| is_part(b)).count();
        let end = separator + bytes[separator..].iter().take_while(|b| is_part(b)).count();
        let name = &text[start..end];
        text = &text[end..];
        Some(name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_templates_and_scripts_are_found_in_any_language() {
        let text = r#"é\Acme\Cart::ID <a b="Acme_Shop::cart/row.phtml">Acme_Shop/row</a>
                      'mage/url' "Acme\\Fee" http://example.com/a_b \n a/b"#;
        let expected = [
            Term::name(r"Acme\Cart"),
            view_name("Acme_Shop", "cart/row.phtml"),
            view_name("Acme_Shop", "template/row.html"),
            view_name("", "mage/url.js"),
            Term::name(r"Acme\Fee"),
        ];
        assert_eq!(spelled_names(text).filter_map(used_name).collect::<Vec<_>>(), expected);
    }
}
