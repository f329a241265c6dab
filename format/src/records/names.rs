//! The names that a PHP file uses, for the index of its segment.

use super::code::{CallKind, Code, Value};
use super::facts::Index;
use super::php::{Expression, Symbols};

const LONGEST_NAME: usize = 200;
/// A longer array is a table of data, such as the names of all languages.
const LONGEST_LIST: usize = 300;

pub(super) fn used<'a>(symbols: &'a Symbols, code: &'a Code) -> Vec<(Index, &'a str)> {
    let calls = code.bodies.iter().flat_map(|body| &body.calls);
    let named = calls.filter(|call| !matches!(call.kind, CallKind::New | CallKind::Invoke));
    let mut names: Vec<_> = named.map(|call| (Index::Call, call.name.as_str())).collect();
    for value in &code.values {
        match value {
            Value::Class(name) => names.push((Index::Class, name)),
            Value::Constant(_, name) => names.push((Index::Constant, name)),
            Value::Text(text) => names.extend(text_name(text)),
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
        Expression::String(text) => names.extend(text_name(text)),
        Expression::ClassConstant { class, name } => {
            names.extend([(Index::Class, class.as_str()), (Index::Constant, name)]);
        }
        Expression::Binary { left, right, .. } => {
            [left, right].into_iter().for_each(|operand| add_expression(operand, names));
        }
        Expression::Array(items) if items.len() <= LONGEST_LIST => {
            let parts = items.iter().flat_map(|item| item.key.iter().chain([&item.value]));
            parts.for_each(|part| add_expression(part, names));
        }
        _ => {}
    }
}

/// A string with a namespace in it counts as a class.
fn text_name(text: &str) -> Option<(Index, &str)> {
    let is_word =
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./:\\".contains(&byte));
    let name = text.trim_start_matches('\\');
    let index = if name.contains('\\') { Index::Class } else { Index::Text };
    let has_letters = name.bytes().filter(u8::is_ascii_alphabetic).nth(1).is_some();
    (is_word && has_letters && name.len() <= LONGEST_NAME).then_some((index, name))
}
