//! Parameters, types and `return`.

use foldhash::HashSet;
use itertools::Itertools;

use super::Faults;
use crate::scan::php::members::{parameter_name, parameter_nodes};
use crate::scan::php::names::builtin;
use crate::scan::php::syntax::{Field, Kind, Node};

impl Faults {
    /// Mirrors `zend_compile_params`.
    pub(super) fn function(&mut self, function: Node<'_>) {
        let parameters = Vec::from_iter(parameter_nodes(function));
        let is_variadic = |it: &Node<'_>| it.is(Kind::VariadicParameter);
        let last_required = parameters
            .iter()
            .rposition(|it| it.field(Field::Default).is_none() && !is_variadic(it));
        let mut seen = HashSet::from_iter([Some("this")]);
        for (position, &parameter) in parameters.iter().enumerate() {
            let (hint, default) = (parameter.field(Field::Type), parameter.field(Field::Default));
            // `Type $name = null` is the old way to write `?Type $name`.
            let only_allows_null =
                hint.is_some_and(|it| !it.text().starts_with('?')) && default.is_some_and(is_null);
            let is_early = default.is_some() && !only_allows_null && Some(position) < last_required;
            let is_barred = |it: &String| it == "void" || it == "never";
            let is_promoted = parameter.child(Kind::Modifier).is_some();
            self.first_of(parameter, [
                (!seen.insert(parameter_name(parameter)), "the name of this parameter is already in use"),
                (is_variadic(&parameter) && position + 1 < parameters.len(), "only the last parameter can be variadic"),
                (hint.is_some_and(|it| alternatives(it).iter().any(is_barred)), "a parameter cannot be of the type void or never"),
                (is_promoted && !function.is(Kind::Method), "only a constructor can promote a parameter"),
                (is_early, "an optional parameter comes before a required one, which PHP reports as deprecated"),
            ]);
            if let Some(default) = default {
                self.constant_expression(default, true);
                if !is_promoted {
                    self.default_value(hint, default, true);
                }
            }
        }
        for captured in function.child(Kind::Captures).into_iter().flat_map(Node::children) {
            if !seen.insert(captured.unwrapped().variable()) {
                self.add(captured, "the name of this variable is already in use");
            }
        }
        let is_void = |hint: &Node<'_>| hint.text().eq_ignore_ascii_case("void");
        if let Some(hint) =
            function.child(Kind::Reference).and(function.field(Field::ReturnType)).filter(is_void)
        {
            self.add(hint, "a void function returns a reference, which PHP reports as deprecated");
        }
        if let Some((hint, body)) =
            function.field(Field::ReturnType).zip(function.field(Field::Body))
        {
            self.returns(hint, body);
        }
    }

    /// Mirrors `zend_emit_return_type_check` and `zend_mark_function_as_generator`.
    fn returns(&mut self, hint: Node<'_>, body: Node<'_>) {
        let mut exits = Vec::new();
        collect_exits(body, &mut exits);
        let types = alternatives(hint);
        if exits.iter().any(|it| it.is(Kind::Yield)) {
            let may_hold = |it: &String| {
                builtin(it).is_none() || ["iterable", "mixed", "object"].contains(&it.as_str())
            };
            if !types.iter().any(may_hold) {
                self.add(
                    hint,
                    "a function with `yield` returns a Generator, which this type is not",
                );
            }
            return;
        }
        let (is_void, is_never) = (types == ["void"], types == ["never"]);
        for exit in exits {
            let has_value = exit.first().is_some();
            self.first_of(
                exit,
                [
                    (is_never, "a function of the type never must not return"),
                    (is_void && has_value, "a void function must not return a value"),
                    (!is_void && !has_value, "a function with a return type must return a value"),
                ],
            );
        }
    }

    /// Mirrors `zend_compile_typename`.
    pub(super) fn hint(&mut self, hint: Node<'_>) {
        if !hint.text().contains(['?', '|']) || hint.text().contains('&') {
            return;
        }
        let types = alternatives(hint);
        let has = |word: &str| types.iter().any(|it| it == word);
        let is_redundant = !types.iter().all_unique()
            || has("bool") && (has("false") || has("true"))
            || has("iterable") && has("array");
        self.first_of(
            hint,
            [
                (
                    has("mixed") || has("void") || has("never"),
                    "mixed, void and never cannot be nullable or part of a union",
                ),
                (
                    hint.text().contains('?') && hint.text().contains('|'),
                    "a union takes `null` and no `?`",
                ),
                (is_redundant, "a part of this type is redundant"),
            ],
        );
    }

    /// Mirrors `zend_is_valid_default_value`, for a literal.
    pub(super) fn default_value(
        &mut self,
        hint: Option<Node<'_>>,
        default: Node<'_>,
        may_be_null: bool,
    ) {
        let Some(hint) = hint else { return };
        let is_true = default.text().eq_ignore_ascii_case("true");
        let fitting: &[&str] = match default.kind() {
            _ if is_null(default) && !may_be_null => &["null"],
            Kind::Boolean if is_true => &["bool", "true"],
            Kind::Boolean => &["bool", "false"],
            Kind::Integer => &["int", "float"],
            Kind::Float => &["float"],
            Kind::SingleQuoted | Kind::DoubleQuoted => &["string"],
            Kind::Array if default.first().is_none() => &["array", "iterable"],
            _ => return,
        };
        if !alternatives(hint).iter().any(|it| it == "mixed" || fitting.contains(&it.as_str())) {
            self.add(default, format!("this default is not of the type {}", hint.text()));
        }
    }
}

fn is_null(value: Node<'_>) -> bool {
    value.text().trim_start_matches('\\').eq_ignore_ascii_case("null")
}

/// In lower case. A `?` counts as `null`.
fn alternatives(hint: Node<'_>) -> Vec<String> {
    let text = hint.text().to_ascii_lowercase().replace('?', "null|");
    text.split('|').map(|it| it.trim().to_owned()).collect()
}

/// The `return` statements and `yield` expressions of one function.
fn collect_exits<'t>(node: Node<'t>, exits: &mut Vec<Node<'t>>) {
    match node.kind() {
        Kind::Closure | Kind::ArrowFunction | Kind::Function | Kind::Method | Kind::Hooks => return,
        Kind::Return | Kind::Yield => exits.push(node),
        _ => {}
    }
    node.children().for_each(|child| collect_exits(child, exits));
}
