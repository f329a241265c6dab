//! Turns expressions into symbolic values.

use itertools::Itertools;
use magesnap_format::records::code::{Flags, Mention, Usage, Value, ValueId};
use magesnap_format::records::php::Expression;

use super::{Field, Kind, Node, Reader};
use crate::scan::php::literal::{self, Piece};
use crate::scan::php::values;

/// A longer array literal is a table of data, of which the head is enough.
const MAX_ITEMS: usize = 300;

impl<'t> Reader<'t> {
    /// Records the calls and mentions in an expression, and gives its value.
    pub(super) fn value(&mut self, node: Node<'t>, usage: Usage) -> ValueId {
        let node = node.unwrapped();
        match node.kind() {
            Kind::Variable => self.variable(node.variable().unwrap_or_default()),
            Kind::PropertyAccess | Kind::StaticProperty => self.property(node),
            Kind::MethodCall | Kind::NullsafeCall | Kind::StaticCall => self.method_call(node),
            Kind::FunctionCall => self.function_call(node),
            Kind::New => self.creation(node),
            Kind::Closure | Kind::ArrowFunction => self.closure(node),
            Kind::Assignment | Kind::Update => self.assignment(node),
            Kind::Conditional => self.conditional(node, usage),
            Kind::Match => self.matched(node),
            Kind::Binary if node.operator() != "." => self.binary(node),
            Kind::Binary
            | Kind::SingleQuoted
            | Kind::DoubleQuoted
            | Kind::Heredoc
            | Kind::Nowdoc => self.string(node, usage),
            Kind::ClassConstant => self.class_constant(node, usage),
            Kind::Array => self.array(node),
            Kind::Subscript => {
                let [array, key] = self.subscript(node, Usage::KeyRead);
                self.element(array, key)
            }
            Kind::Null | Kind::Boolean | Kind::Integer => self.scalar(node),
            Kind::Clone => self.value_of(node.first(), usage),
            Kind::Cast => {
                let value = self.value_of(node.field(Field::Value), usage);
                let keeps_it = matches!(node.first().map(Node::text), Some("string" | "array"));
                if keeps_it { value } else { ValueId::UNKNOWN }
            }
            Kind::Throw => self.flagged(Flags::THROWN, |reader| reader.opaque(node)),
            Kind::MatchLabels => {
                node.children().for_each(|label| _ = self.value(label, usage));
                ValueId::UNKNOWN
            }
            _ => self.opaque(node),
        }
    }

    pub(super) fn value_of(&mut self, node: Option<Node<'t>>, usage: Usage) -> ValueId {
        node.map_or(ValueId::UNKNOWN, |node| self.value(node, usage))
    }

    /// Reads the parts of an expression whose own value is not followed.
    pub(super) fn opaque(&mut self, node: Node<'t>) -> ValueId {
        for child in node.children() {
            self.value(child, Usage::Other);
        }
        ValueId::UNKNOWN
    }

    pub(super) fn mention(&mut self, value: ValueId, node: Node<'t>, usage: Usage) {
        let is_name = match self.pool.get(value) {
            Value::Text(text) => text.chars().filter(|c| c.is_alphabetic()).nth(1).is_some(),
            Value::Constant(..) | Value::Class(_) | Value::Concat(_) => true,
            _ => false,
        };
        if is_name {
            self.frame.body.mentions.push(Mention { value, line: node.line(), usage });
        }
    }

    fn scalar(&mut self, node: Node<'t>) -> ValueId {
        self.pool.add(match values::constant(node, &self.names) {
            Expression::Null => Value::Null,
            Expression::Bool(truth) => Value::Bool(truth),
            Expression::Int(number) => Value::Int(number),
            _ => Value::Unknown,
        })
    }

    fn class_constant(&mut self, node: Node<'t>, usage: Usage) -> ValueId {
        let Some((class, name)) = values::class_constant(node, &self.names) else {
            return self.opaque(node);
        };
        let mut value = self.pool.add(Value::Class(class));
        if !name.eq_ignore_ascii_case("class") {
            value = self.pool.add(Value::Constant(value, name.to_owned()));
        }
        self.mention(value, node, usage);
        value
    }

    fn binary(&mut self, node: Node<'t>) -> ValueId {
        let (left, right) = (node.field(Field::Left), node.field(Field::Right));
        match node.operator().to_ascii_lowercase().as_str() {
            "??" => {
                let values = self.short_circuit(node, false);
                return self.pool.either(values);
            }
            operator @ ("&&" | "and" | "||" | "or") => {
                self.frame.body.complexity += 1;
                self.short_circuit(node, matches!(operator, "&&" | "and"));
            }
            "instanceof" => {
                self.value_of(left, Usage::Other);
                let class = self.class_or_value(right);
                self.mention(class, right.unwrap_or(node), Usage::Tested);
            }
            "==" | "===" | "!=" | "!==" | "<>" => {
                self.value_of(left, Usage::Compared);
                self.value_of(right, Usage::Compared);
            }
            operator => {
                let values = [left, right].map(|side| self.value_of(side, Usage::Other));
                let is_array = |id: &ValueId| matches!(self.pool.get(*id), Value::Array(_));
                if operator == "+" && values.iter().any(is_array) {
                    return self.pool.either(values);
                }
            }
        }
        ValueId::UNKNOWN
    }

    fn matched(&mut self, node: Node<'t>) -> ValueId {
        self.value_of(node.field(Field::Condition), Usage::Other);
        let arms = node.field(Field::Body).into_iter().flat_map(Node::children);
        let values = arms.map(|arm| self.case(arm)).collect_vec();
        self.pool.either(values)
    }

    fn array(&mut self, node: Node<'t>) -> ValueId {
        let mut items = Vec::new();
        for (key, value) in node.array_items() {
            let mentioned = self.frame.body.mentions.len();
            let item = (self.value_of(key, Usage::ArrayKey), self.value(value, Usage::ArrayValue));
            if items.len() < MAX_ITEMS {
                items.push(item);
            } else {
                self.frame.body.mentions.truncate(mentioned);
            }
        }
        self.pool.add(Value::Array(items))
    }

    /// A string literal or a concatenation.
    fn string(&mut self, node: Node<'t>, usage: Usage) -> ValueId {
        let mut pieces = Vec::new();
        collect_pieces(node, &mut pieces);
        let is_whole = pieces.len() == 1;
        let mut parts = Vec::new();
        for (piece, source) in pieces {
            match piece {
                Piece::Text(text) if text.is_empty() && !is_whole => {}
                Piece::Text(text) => {
                    let text = self.pool.text(text);
                    self.mention(text, source, if is_whole { usage } else { Usage::Part });
                    parts.push(text);
                }
                Piece::Interpolated(inner) => parts.push(self.value(inner, Usage::Part)),
            }
        }
        let is_joined = parts.len() > 1;
        let value = self.pool.concat(parts);
        if is_joined {
            self.mention(value, node, usage);
        }
        value
    }
}

/// The pieces of a concatenation with the nodes that they start in. Neighbouring texts are joined.
fn collect_pieces<'t>(node: Node<'t>, pieces: &mut Vec<(Piece<'t>, Node<'t>)>) {
    match node.kind() {
        Kind::Binary if node.operator() == "." => {
            let operands = node.children().filter(|operand| !operand.is(Kind::Token));
            operands.for_each(|operand| collect_pieces(operand.unwrapped(), pieces));
        }
        Kind::SingleQuoted | Kind::DoubleQuoted | Kind::Heredoc | Kind::Nowdoc => {
            for piece in literal::pieces(node) {
                match (pieces.last_mut(), piece) {
                    (Some((Piece::Text(earlier), _)), Piece::Text(text)) => *earlier += &text,
                    (_, piece) => pieces.push((piece, node)),
                }
            }
        }
        _ => pieces.push((Piece::Interpolated(node), node)),
    }
}
