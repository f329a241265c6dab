//! Reads which types must exist for a branch to run, and the aliases that a file makes.

use itertools::Itertools;
use magesnap_format::records::php::{ClassAlias, Condition, short_name};

use super::names::Names;
use super::syntax::{Field, Kind, Node};
use super::values;

const TESTS: [&str; 4] = ["class_exists", "interface_exists", "trait_exists", "enum_exists"];

/// What follows from `test` coming out as `truth`.
pub fn implied(test: Node<'_>, truth: bool, names: &Names) -> Vec<Condition> {
    let test = test.unwrapped();
    let operands = test.children().filter(|operand| !operand.is(Kind::Token));
    match (test.operator().to_ascii_lowercase().as_str(), truth) {
        ("!", _) => operands.flat_map(|operand| implied(operand, !truth, names)).collect(),
        ("&&" | "and", true) | ("||" | "or", false) => {
            operands.flat_map(|operand| implied(operand, truth, names)).collect()
        }
        // With a second argument the test asks whether the type is loaded yet.
        _ if is_call_of(test, &TESTS) => {
            let class = test.arguments().exactly_one().ok().and_then(|it| class_in(it, names));
            Vec::from_iter(class.map(|class| Condition { class, exists: truth }))
        }
        _ => Vec::new(),
    }
}

pub fn alias(call: Node<'_>, conditions: &[Condition], names: &Names) -> Option<ClassAlias> {
    let mut classes = call.arguments().map(|argument| class_in(argument, names));
    let (class, name) = is_call_of(call, &["class_alias"]).then(|| classes.next_tuple())??;
    Some(ClassAlias { name: name?, class: class?, conditions: conditions.to_vec() })
}

/// Whether a body ends the file's run.
pub fn returns(clause: Node<'_>) -> bool {
    let body = clause.field(Field::Body);
    body.and_then(|body| body.children().last().filter(|_| body.is(Kind::Block)).or(Some(body)))
        .is_some_and(|last| last.is(Kind::Return))
}

fn is_call_of(node: Node<'_>, functions: &[&str]) -> bool {
    let name = node.first().filter(|_| node.is(Kind::FunctionCall)).map_or("", Node::text);
    functions.iter().any(|function| function.eq_ignore_ascii_case(short_name(name)))
}

fn class_in(argument: Node<'_>, names: &Names) -> Option<String> {
    Some(values::constant(argument, names).to_text()?.trim_start_matches('\\').to_owned())
}
