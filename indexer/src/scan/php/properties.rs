//! Reads the properties of a type, and what its constructor puts in them.

use magesnap_format::records::php::{Parameter, Property, Type, best_hint};

use super::doc::Doc;
use super::names::Names;
use super::syntax::{Field, Kind, Node};
use super::{members, values};

/// Fills the properties of `declared`, whose methods are known.
pub fn read(declared: &mut Type, members: &[Node<'_>], names: &Names) {
    let constructor = members.iter().copied().find(|member| {
        member.is(Kind::Method) && member.name().eq_ignore_ascii_case("__construct")
    });
    let parameters = declared.method("__construct").map_or(&[][..], |method| &method.parameters);
    let mut assigned = constructor.map_or(Vec::new(), |node| assignments(node, parameters, names));

    let mut properties = Vec::new();
    for declaration in members.iter().filter(|member| member.is(Kind::Properties)) {
        let elements = declaration.children().filter(|child| child.is(Kind::Property));
        properties.extend(elements.filter_map(|e| property(*declaration, e, &assigned, names)));
    }
    let mut start = constructor.map_or(0, |node| node.bytes().start);
    for node in constructor.into_iter().flat_map(members::parameter_nodes) {
        let keywords = Vec::from_iter(node.modifiers_since(start));
        start = node.bytes().end;
        if keywords.is_empty() {
            continue;
        }
        let parameter = parameters.iter().find(|p| Some(&*p.name) == members::parameter_name(node));
        properties.extend(parameter.map(|parameter| Property {
            name: parameter.name.clone(),
            modifiers: members::keywords(keywords),
            line: parameter.line,
            hint: parameter.best_hint().map(str::to_owned),
            default: None,
            parameter: Some(parameter.name.clone()),
            name_span: parameter.name_span,
            declared_hint: parameter.hint.clone(),
        }));
    }
    assigned.retain(|assigned| properties.iter().all(|known| known.name != assigned.name));
    (declared.properties, declared.assigned_properties) = (properties, assigned);
}

fn property(
    declaration: Node<'_>,
    element: Node<'_>,
    assigned: &[Property],
    names: &Names,
) -> Option<Property> {
    let name = element.field(Field::Name)?.variable()?;
    let doc = Doc(declaration.doc_comment());
    let assigned = assigned.iter().find(|assigned| assigned.name == name);
    let declared_hint = declaration.field(Field::Type).map(|hint| names.hint(hint));
    let hints = [
        declared_hint.clone(),
        assigned.and_then(|assigned| assigned.hint.clone()),
        doc.variables("@var", names).next().map(|(_, hint)| hint),
    ];
    Some(Property {
        name: name.to_owned(),
        modifiers: members::modifiers(declaration, doc),
        line: element.line(),
        hint: best_hint(hints.into_iter().flatten()),
        default: element.field(Field::Default).map(|value| values::stored(value, names)),
        parameter: assigned.and_then(|assigned| assigned.parameter.clone()),
        name_span: element.field(Field::Name)?.name_span(),
        declared_hint,
    })
}

/// The properties that a constructor fills from a parameter or with an object of a known class.
fn assignments(constructor: Node<'_>, parameters: &[Parameter], names: &Names) -> Vec<Property> {
    let mut found: Vec<Property> = Vec::new();
    for assignment in constructor.descendants().filter(|node| node.is(Kind::Assignment)) {
        let name = assignment.field(Field::Left).and_then(Node::own_property);
        let (Some(name), Some(value)) = (name, assignment.field(Field::Right)) else { continue };
        let (passed, created) = source(value, parameters, names);
        let hints = passed.and_then(Parameter::best_hint).map(str::to_owned).into_iter();
        let hint = best_hint(hints.chain(created));
        let parameter = passed.or_else(|| list_within(value, parameters)).map(|p| p.name.clone());
        if (hint.is_some() || parameter.is_some()) && found.iter().all(|known| known.name != name) {
            let (name, line) = (name.to_owned(), assignment.line());
            let name_span =
                assignment.first().and_then(|left| left.field(Field::Name)?.name_span());
            found.push(Property { name, name_span, line, hint, parameter, ..Property::default() });
        }
    }
    found
}

/// The parameter that `value` passes on, and the class that it creates, as in
/// `$cart ?: ObjectManager::getInstance()->get(Cart::class)`.
fn source<'p>(
    value: Node<'_>,
    parameters: &'p [Parameter],
    names: &Names,
) -> (Option<&'p Parameter>, Option<String>) {
    let value = value.unwrapped();
    match value.kind() {
        Kind::Variable => (parameters.iter().find(|p| Some(&*p.name) == value.variable()), None),
        Kind::Conditional | Kind::Binary if matches!(value.operator(), "" | "??") => {
            let has_body = value.field(Field::Body).is_some();
            let branches = value.children().skip(usize::from(has_body));
            let sources = branches.map(|branch| source(branch, parameters, names));
            sources.fold((None, None), |first, next| (first.0.or(next.0), first.1.or(next.1)))
        }
        Kind::New => (None, value.child(Kind::Name).map(|class| names.class(class.text()))),
        Kind::MethodCall => (None, located_class(value, names)),
        _ => (None, None),
    }
}

/// The class that a call asks of an object manager.
fn located_class(call: Node<'_>, names: &Names) -> Option<String> {
    let asks = matches!(call.field(Field::Name)?.text(), "get" | "create");
    let is_manager = asks && call.first()?.text().to_ascii_lowercase().contains("objectmanager");
    let class = values::constant(call.arguments().next().filter(|_| is_manager)?, names);
    Some(class.to_text()?.trim_start_matches('\\').to_owned())
}

/// The array parameter that `value` sorts, filters or merges.
fn list_within<'p>(value: Node<'_>, parameters: &'p [Parameter]) -> Option<&'p Parameter> {
    let is_list = |p: &&Parameter| p.hint.as_deref().is_some_and(|hint| hint.ends_with("array"));
    let is_whole = !value.descendants().any(|node| node.is(Kind::Subscript));
    let mut variables = value.descendants().filter_map(Node::variable).filter(|_| is_whole);
    variables.find_map(|name| parameters.iter().filter(is_list).find(|p| p.name == name))
}
