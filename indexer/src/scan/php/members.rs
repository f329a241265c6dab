//! Reads methods, functions and constants.

use magesnap_format::records::php::{Constant, Expression, Method, Modifiers, Parameter};
use magesnap_format::records::place::Lines;

use super::doc::Doc;
use super::names::Names;
use super::syntax::{Field, Kind, Node};
use super::values;

/// A method, or a function under its name without the namespace.
pub fn method(node: Node<'_>, names: &Names) -> Option<Method> {
    let name = node.field(Field::Name)?;
    let doc = Doc(node.doc_comment());
    let returns = node.field(Field::ReturnType).map(|hint| names.hint(hint));
    Some(Method {
        name: name.text().to_owned(),
        modifiers: modifiers(node, doc),
        lines: Lines { start: name.line(), end: node.last_line() },
        summary: doc.summary(),
        parameters: parameters(node, names),
        documented_returns: doc.returns(names).filter(|hint| says_more(hint, returns.as_deref())),
        returns,
    })
}

/// The parameters of a method, a function or a closure.
pub fn parameters(function: Node<'_>, names: &Names) -> Vec<Parameter> {
    let documented: Vec<_> = Doc(function.doc_comment()).variables("@param", names).collect();
    let parameter = |node: Node<'_>| {
        let name = parameter_name(node)?;
        let hint = node.field(Field::Type).map(|hint| names.hint(hint));
        let documented = documented.iter().find(|(variable, _)| *variable == name);
        Some(Parameter {
            name: name.to_owned(),
            default: node.field(Field::Default).map(values::excerpt),
            variadic: node.is(Kind::VariadicParameter),
            line: node.line(),
            documented_hint: documented
                .filter(|(_, documented)| says_more(documented, hint.as_deref()))
                .map(|(_, documented)| documented.clone()),
            hint,
        })
    };
    parameter_nodes(function).filter_map(parameter).collect()
}

pub fn parameter_nodes(function: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    function.field(Field::Parameters).into_iter().flat_map(Node::children)
}

pub fn parameter_name(parameter: Node<'_>) -> Option<&str> {
    parameter.field(Field::Name)?.unwrapped().variable()
}

/// Whether a documented type has an alternative that the declared one lacks.
fn says_more(documented: &str, declared: Option<&str>) -> bool {
    let Some(declared) = declared else { return true };
    let is_declared = |one: &str| one == "null" || declared.split(['?', '|']).any(|own| own == one);
    !documented.split('|').all(is_declared)
}

pub fn modifiers(declaration: Node<'_>, doc: Doc<'_>) -> Modifiers {
    let mut modifiers = doc.modifiers();
    for keyword in declaration.children().filter(|child| child.is(Kind::Modifier)) {
        // `private(set)` limits who may write a property, and not who sees it.
        modifiers.insert(match keyword.text().to_ascii_lowercase().as_str() {
            "protected" => Modifiers::PROTECTED,
            "private" => Modifiers::PRIVATE,
            "static" => Modifiers::STATIC,
            "abstract" => Modifiers::ABSTRACT,
            "final" => Modifiers::FINAL,
            "readonly" => Modifiers::READONLY,
            _ => continue,
        });
    }
    modifiers
}

/// The constants and enum cases among the members of a type.
pub fn constants(members: &[Node<'_>], names: &Names) -> Vec<Constant> {
    let constant = |node: Node<'_>| {
        let mut parts = node.children();
        let name = parts.next()?;
        let value = parts.last().map_or(Expression::Null, |value| values::constant(value, names));
        Some(Constant { name: name.text().to_owned(), line: name.line(), value })
    };
    let mut constants = Vec::new();
    for member in members {
        match member.kind() {
            Kind::EnumCase => constants.extend(constant(*member)),
            Kind::Constants => constants
                .extend(member.children().filter(|c| c.is(Kind::Constant)).filter_map(constant)),
            _ => {}
        }
    }
    constants
}
