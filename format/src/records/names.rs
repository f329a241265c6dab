//! The names that a file uses. The index of its segment and the readers of that index both ask
//! here what counts as a name.

use super::code::{CallKind, Code, Value};
use super::php::{Expression, Symbols};
use super::xml::Element;

const MAX_NAME: usize = 200;
/// A longer array is a table of data, such as the names of all languages.
const MAX_LIST: usize = 300;
/// Their values say how to read the element, and name nothing.
const SYNTAX_ATTRIBUTES: [&str; 3] = ["xsi:", "xmlns", "translat"];

/// A way to find files by a name in their facts. Names are indexed in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Index {
    /// Files that define a method or function of that name.
    Method = 0,
    /// Files that call a method or function of that name.
    Call = 1,
    /// Files whose bodies, constants or defaults name that class, but for the classes they declare
    /// and extend, and XML files that name it. Type hints do not count.
    Class = 2,
    /// Files that use a class constant of that name, whatever its class.
    Constant = 3,
    /// Files with that [`Name::Word`](super::names::Name::Word) as a string of PHP or a value of
    /// XML, or as a table or column in a piece of SQL, or among the [`WORDS`](super::facts::WORDS) of a script.
    Text = 4,
    /// Files with that name among their [`SPELLINGS`](super::facts::SPELLINGS), unless the index of its kind lists them.
    Spelled = 5,
    /// Files with a GraphQL operation of that name, or with one that selects such a field.
    Operation = 6,
    /// Files with that name among their [`BROWSER_NAMES`](super::facts::BROWSER_NAMES).
    Browser = 7,
    /// Files that name a method of that name in a string, as a callback or for a mock.
    MethodInString = 15,
    /// Files with a constructor that has a parameter of that class.
    Injects = 16,
}

impl Index {
    pub fn key(self, name: &str) -> Vec<u8> {
        std::iter::once(self as u8).chain(name.bytes().map(|b| b.to_ascii_lowercase())).collect()
    }
}

/// What a string or an XML value names, if all of it is a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Name<'a> {
    /// A name with a namespace, and the constant or method after its `::`.
    Class(&'a str, Option<&'a str>),
    /// Letters, digits and `_-./:`, such as a table, a config path or an ACL id.
    Word(&'a str),
}

impl<'a> Name<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_-./:\\".contains(&byte);
        let text = text.trim_start_matches('\\');
        let is_class = text.contains('\\');
        let text = if is_class { text.trim_end_matches("[]") } else { text };
        let has_letters = text.bytes().filter(u8::is_ascii_alphabetic).nth(1).is_some();
        if text.len() > MAX_NAME || !has_letters || !text.bytes().all(is_word) {
            return None;
        }
        Some(match text.split_once("::") {
            _ if !is_class => Self::Word(text),
            Some((class, member)) => Self::Class(class, Some(member)),
            None => Self::Class(text, None),
        })
    }

    fn add_to(self, names: &mut Vec<(Index, &'a str)>) {
        match self {
            Self::Word(word) => names.push((Index::Text, word)),
            Self::Class(class, member) => {
                let is_constant = |member: &str| !member.contains(char::is_lowercase);
                let index = |m| if is_constant(m) { Index::Constant } else { Index::Call };
                names.push((Index::Class, class));
                names.extend(member.map(|member| (index(member), member)));
            }
        }
    }
}

impl Element {
    /// The names in its attributes, each with the attribute, and the one that is its text.
    pub fn names(&self) -> impl Iterator<Item = (Option<&str>, Name<'_>)> {
        let attributes = self.attributes.iter();
        attributes
            .filter(|(key, _)| !SYNTAX_ATTRIBUTES.iter().any(|prefix| key.starts_with(prefix)))
            .map(|(key, value)| (Some(key.as_str()), value.as_str()))
            .chain([(None, self.text.as_str())])
            .map(|(key, value)| (key, value.trim().trim_matches(['{', '}'])))
            .filter(|(_, value)| !matches!(*value, "true" | "false"))
            .filter_map(|(key, value)| Some((key, Name::parse(value)?)))
    }
}

pub(super) fn in_xml(root: Option<&Element>) -> Vec<(Index, &str)> {
    let mut names = Vec::new();
    for element in root.into_iter().flat_map(Element::descendants) {
        element.names().for_each(|(_, name)| name.add_to(&mut names));
    }
    names
}

pub(super) fn used<'a>(symbols: &'a Symbols, code: &'a Code) -> Vec<(Index, &'a str)> {
    let calls = code.bodies.iter().flat_map(|body| &body.calls);
    let named = calls.filter(|call| !matches!(call.kind, CallKind::New | CallKind::Invoke));
    let mut names: Vec<_> = named.map(|call| (Index::Call, call.name.as_str())).collect();
    for value in &code.values {
        match value {
            Value::Class(name) => names.push((Index::Class, name)),
            Value::Constant(_, name) => names.push((Index::Constant, name)),
            Value::Text(text) => add_text(text, &mut names),
            _ => {}
        }
    }
    for declared in &symbols.types {
        let defaults = declared.properties.iter().filter_map(|property| property.default.as_ref());
        for value in declared.constants.iter().map(|constant| &constant.value).chain(defaults) {
            add_expression(value, &mut names);
        }
    }
    let is_own = |name: &str| {
        let mut types = symbols.types.iter();
        types.any(|declared| declared.name == name || declared.parent.as_deref() == Some(name))
    };
    names.retain(|&(index, name)| !name.is_empty() && (index != Index::Class || !is_own(name)));
    names
}

fn add_expression<'a>(expression: &'a Expression, names: &mut Vec<(Index, &'a str)>) {
    match expression {
        Expression::String(text) => add_text(text, names),
        Expression::ClassConstant { class, name } => {
            names.extend([(Index::Class, class.as_str()), (Index::Constant, name)]);
        }
        Expression::Array(items) if items.len() > MAX_LIST => {}
        other => other.parts().into_iter().for_each(|part| add_expression(part, names)),
    }
}

/// Whether `sprintf` makes a path of it, as of `carriers/%s/title`.
fn is_path_format(text: &str) -> bool {
    let is_part = |byte: u8| byte.is_ascii_alphanumeric() || b"_/%$".contains(&byte);
    text.contains('%') && text.contains('/') && text.len() <= MAX_NAME && text.bytes().all(is_part)
}

fn add_text<'a>(text: &'a str, names: &mut Vec<(Index, &'a str)>) {
    Name::parse(text).into_iter().for_each(|name| name.add_to(names));
    names.extend(is_path_format(text).then_some((Index::Text, text)));
    names.extend(super::sql::words(text).into_iter().map(|word| (Index::Text, word.text)));
}
