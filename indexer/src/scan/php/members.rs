//! Reads methods, functions and constants.

use magesnap_format::records::php::{
    Adaptation, Constant, Expression, Method, Modifiers, Parameter,
};
use magesnap_format::records::place::Lines;

use super::doc::Doc;
use super::names::Names;
use super::syntax::{Field, Kind, Node};
use super::tokens::Tokens;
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
        name_span: name.name_span(),
        returns_reference: node.child(Kind::Reference).is_some(),
        returns_value: node.field(Field::Body).map(returns_value),
        doc: doc.block(),
    })
}

fn returns_value(node: Node<'_>) -> bool {
    match node.kind() {
        Kind::Yield => true,
        Kind::Return => node.first().is_some(),
        Kind::Closure | Kind::ArrowFunction | Kind::Function | Kind::Method => false,
        _ => node.children().any(returns_value),
    }
}

/// The parameters of a method, a function or a closure.
pub fn parameters(function: Node<'_>, names: &Names) -> Vec<Parameter> {
    let documented: Vec<_> = Doc(function.doc_comment()).variables("@param", names).collect();
    let is_constructor = function.field(Field::Name).is_some_and(|it| it.text() == "__construct");
    let parameter = |node: Node<'_>| {
        let name = parameter_name(node)?;
        let default = node.field(Field::Default).filter(|_| is_constructor);
        let hint = node.field(Field::Type).map(|hint| names.hint(hint));
        let documented = documented.iter().find(|(variable, _)| *variable == name);
        Some(Parameter {
            name: name.to_owned(),
            default: node.field(Field::Default).map(values::excerpt),
            default_value: default.map(|it| values::stored(it, names)).filter(|it| match it {
                Expression::Array(items) => !items.is_empty(),
                other => matches!(other, Expression::ClassConstant { .. }),
            }),
            variadic: node.is(Kind::VariadicParameter),
            line: node.line(),
            documented_hint: documented
                .filter(|(_, documented)| says_more(documented, hint.as_deref()))
                .map(|(_, documented)| documented.clone()),
            hint,
            name_span: node.field(Field::Name)?.unwrapped().name_span(),
            by_reference: node.child(Kind::Reference).or(node.child(Kind::ByReference)).is_some(),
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
    modifiers.insert(keywords(declaration.modifiers_since(declaration.bytes().start)));
    modifiers
}

pub fn keywords<'t>(written: impl IntoIterator<Item = &'t str>) -> Modifiers {
    let mut modifiers = Modifiers::default();
    for keyword in written {
        modifiers.insert(Modifiers::of_keyword(&keyword.to_ascii_lowercase()));
    }
    modifiers
}

/// The constants and enum cases among the members of a type.
pub fn constants(members: &[Node<'_>], names: &Names) -> Vec<Constant> {
    let constant = |member: Node<'_>, node: Node<'_>| {
        let mut parts = node.children();
        let name = parts.next()?;
        Some(Constant {
            name: name.text().to_owned(),
            line: name.line(),
            value: parts.last().map_or(Expression::Null, |value| values::stored(value, names)),
            name_span: name.name_span(),
            modifiers: modifiers(member, Doc("")),
        })
    };
    let mut constants = Vec::new();
    for &member in members {
        let listed = member.children().filter(|it| it.is(Kind::Constant));
        match member.kind() {
            Kind::EnumCase => constants.extend(constant(member, member)),
            Kind::Constants => constants.extend(listed.filter_map(|it| constant(member, it))),
            _ => {}
        }
    }
    constants
}

/// The rules in the braces after `use Trait`. The grammar lacks some, so their tokens are read.
pub fn adaptations(members: &[Node<'_>], names: &Names) -> Vec<Adaptation> {
    let lists = members.iter().filter_map(|member| member.child(Kind::Adaptations));
    let tokens = Vec::from_iter(lists.flat_map(|list| Tokens::read_code(list.text()).code));
    let rules = tokens.split(|token| matches!(token.text, "{" | ";" | "}"));
    let adaptation = rules.filter_map(|rule| {
        let (from, rule) = match rule {
            [from, mark, rest @ ..] if mark.text == "::" => (Some(names.class(from.text)), rest),
            _ => (None, rule),
        };
        let [method, keyword, rest @ ..] = rule else { return None };
        let mut adaptation = Adaptation { from, method: method.text.into(), ..Default::default() };
        for word in rest.iter().filter(|token| token.is_name()) {
            if keyword.is("insteadof") {
                adaptation.instead_of.push(names.class(word.text));
            } else if word.is_any(&["public", "protected", "private"]) {
                adaptation.visibility = Some(keywords([word.text]));
            } else {
                adaptation.alias = Some(word.text.to_owned());
            }
        }
        Some(adaptation)
    });
    adaptation.collect()
}
