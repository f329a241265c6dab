//! From what a person typed to the name that it stands for.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::names::Name;
use magesnap_format::records::php::Expression;

use magesnap_analysis::{Error, Result, Shop, classes, paths};

const MOST_NAMES: usize = 4;
const EXTENSIONS: [&str; 11] =
    ["php", "phtml", "xml", "js", "html", "graphqls", "less", "css", "csv", "json", "md"];

/// Without the quotes around it, or the program before a command.
pub fn plain(given: &str) -> &str {
    let text = given.trim();
    let unquoted = ['`', '"', '\''].iter().find_map(|&it| text.strip_prefix(it)?.strip_suffix(it));
    let text = unquoted.unwrap_or(text).trim();
    text.trim_start_matches("php ").strip_prefix("bin/magento ").unwrap_or(text)
}

/// What may be a name or a message in a sentence: its quotations, then the words that are code.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let quoted = ['`', '"'].into_iter().flat_map(|quote| text.split(quote).skip(1).step_by(2));
    // An apostrophe has no space before it.
    let quoted =
        quoted.chain(text.split(" '").skip(1).filter_map(|it| Some(it.split_once('\'')?.0)));
    let words =
        text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let is_code = |word: &&str| {
        let has_hump =
            word.chars().tuple_windows().any(|(a, b)| a.is_lowercase() && b.is_uppercase());
        has_hump || word.contains(['_', '\\', '/'])
    };
    let names = quoted.chain(words.filter(is_code));
    names.filter(move |name| !name.is_empty() && *name != text).unique().take(MOST_NAMES)
}

/// A PHP file stands for its class, and a line of it for its method.
pub fn meant_by(shop: &Shop<'_>, name: &str) -> Result<String> {
    let place = name.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?)));
    let (path, line) = place.unwrap_or((name, 0));
    if let Some(file) = file(shop, path)? {
        let types = file.facts(&SYMBOLS)?.types;
        let Some(class) = types.first().filter(|_| !file.class.development) else {
            return Ok(file.path.clone());
        };
        let method = class.methods.iter().find(|method| method.lines.contains(line));
        return Ok([&class.name].into_iter().chain(method.map(|method| &method.name)).join("::"));
    }
    Ok(name.to_owned())
}

pub struct Constant {
    /// `Class::NAME`, with the class in full.
    pub name: String,
    /// Its value, if that is a name.
    pub value: Option<String>,
}

/// Of several classes that have the constant, the first whose value is a name counts.
pub fn constant(shop: &Shop<'_>, given: &str) -> Result<Option<Constant>> {
    let Some((class, name)) = given.split_once("::") else { return Ok(None) };
    let mut found = Vec::new();
    for class in classes::candidates(&shop.types, class)? {
        let value = match shop.types.constant(&class, name)? {
            Some(Expression::String(text)) if Name::parse(&text).is_some() => Some(text),
            Some(_) => None,
            None => continue,
        };
        found.push(Constant { name: format!("{class}::{name}"), value });
    }
    Ok(found.into_iter().min_by_key(|constant| constant.value.is_none()))
}

/// The one file whose path is `path`, or ends with it.
pub fn file<'a>(shop: &Shop<'a>, path: &str) -> Result<Option<FileRef<'a>>> {
    let has_extension = path.rsplit_once('.').is_some_and(|(_, end)| EXTENSIONS.contains(&end));
    if !has_extension || path.contains("::") || path.contains(char::is_whitespace) {
        return Ok(None);
    }
    // A refusal only means that the name is of another kind.
    match paths::find_file(shop, path) {
        Err(error @ (Error::Snapshot(_) | Error::TimedOut)) => Err(error),
        other => Ok(other.ok()),
    }
}
