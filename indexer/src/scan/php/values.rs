//! Reads the values that PHP computes without running code.

use itertools::Itertools;
use magesnap_format::records::php::{ArrayItem, Expression};

use super::literal::{self, Piece};
use super::names::Names;
use super::syntax::{Field, Kind, Node};

const MAX_EXCERPT: usize = 80;
/// Every reader of a stored value decodes it by recursion, on whichever thread it runs.
const MAX_STORED_DEPTH: usize = 40;

/// A [`constant`] that a snapshot may hold.
pub fn stored(node: Node<'_>, names: &Names) -> Expression {
    let value = constant(node, names);
    if fits(&value, MAX_STORED_DEPTH) { value } else { Expression::Unknown }
}

fn fits(value: &Expression, depth: usize) -> bool {
    value.parts().into_iter().all(|part| depth > 0 && fits(part, depth - 1))
}

pub fn constant(node: Node<'_>, names: &Names) -> Expression {
    known(node.unwrapped(), names).unwrap_or(Expression::Unknown)
}

fn known(node: Node<'_>, names: &Names) -> Option<Expression> {
    let operand = |field| node.field(field).map(|operand| constant(operand, names));
    Some(match node.kind() {
        Kind::Null => Expression::Null,
        Kind::Boolean => Expression::Bool(node.text().eq_ignore_ascii_case("true")),
        Kind::Integer | Kind::Float => literal::number(node.text())?,
        Kind::SingleQuoted | Kind::DoubleQuoted | Kind::Heredoc | Kind::Nowdoc => {
            match literal::pieces(node).into_iter().exactly_one() {
                Ok(Piece::Text(text)) => Expression::String(text),
                _ => return None,
            }
        }
        Kind::Array => {
            let item = |(key, value): (Option<Node<'_>>, Node<'_>)| ArrayItem {
                key: key.map(|key| constant(key, names)),
                value: constant(value, names),
                line: key.unwrap_or(value).line(),
            };
            Expression::Array(node.array_items().map(item).collect())
        }
        Kind::Name => Expression::Constant(node.text().trim_start_matches('\\').to_owned()),
        Kind::ClassConstant => match class_constant(node, names)? {
            (class, name) if name.eq_ignore_ascii_case("class") && class != "static" => {
                Expression::String(class)
            }
            (class, name) => Expression::ClassConstant { class, name: name.to_owned() },
        },
        Kind::Binary => {
            Expression::binary(node.operator(), operand(Field::Left)?, operand(Field::Right)?)
        }
        Kind::Unary => Expression::unary(node.operator(), operand(Field::Operand)?),
        Kind::Conditional => Expression::conditional(
            operand(Field::Condition)?,
            operand(Field::Body),
            operand(Field::Alternative)?,
        ),
        _ => return None,
    })
}

/// The class and the name in `Class::NAME`. `$this::NAME` means the same as `static::NAME`.
pub fn class_constant<'t>(node: Node<'t>, names: &Names) -> Option<(String, &'t str)> {
    let (scope, name) = node.children().collect_tuple()?;
    let class = match scope.kind() {
        Kind::Name => names.class(scope.text()),
        _ if scope.text() == "$this" => "static".to_owned(),
        _ => return None,
    };
    Some((class, name.text()))
}

/// The source of a node on one line, cut short if it is long.
pub fn excerpt(node: Node<'_>) -> String {
    let text = node.text();
    let head = &text[..text.floor_char_boundary(MAX_EXCERPT)];
    head.split_whitespace().join(" ") + if head.len() < text.len() { "…" } else { "" }
}
