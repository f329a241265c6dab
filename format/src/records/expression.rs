//! PHP's constant expressions, and what its operators make of them.

use std::cmp::Ordering;

use minicbor::{Decode, Encode};

/// A value that PHP can compute without running code. An operation is stored only while one of
/// its operands is not known.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub enum Expression {
    #[n(0)]
    Null,
    #[n(1)]
    Bool(#[n(0)] bool),
    #[n(2)]
    Int(#[n(0)] i64),
    #[n(3)]
    Float(#[n(0)] f64),
    /// `Foo::class` is stored as the string that it gives.
    #[n(4)]
    String(#[n(0)] String),
    #[n(5)]
    Array(#[n(0)] Vec<ArrayItem>),
    /// `class::NAME`. `self` and `parent` are replaced by the class that they mean; `static` stays.
    #[n(6)]
    ClassConstant {
        #[n(0)]
        class: String,
        #[n(1)]
        name: String,
    },
    /// A global constant, such as `PHP_EOL`.
    #[n(7)]
    Constant(#[n(0)] String),
    #[n(8)]
    Binary {
        #[n(0)]
        operator: String,
        #[n(1)]
        left: Box<Expression>,
        #[n(2)]
        right: Box<Expression>,
    },
    /// Anything else.
    #[n(9)]
    Unknown,
    #[n(10)]
    Unary {
        #[n(0)]
        operator: String,
        #[n(1)]
        operand: Box<Expression>,
    },
    /// `condition ? then : otherwise`. The short form `?:` has no `then`.
    #[n(11)]
    Conditional {
        #[n(0)]
        condition: Box<Expression>,
        #[n(1)]
        then: Option<Box<Expression>>,
        #[n(2)]
        otherwise: Box<Expression>,
    },
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct ArrayItem {
    #[n(0)]
    pub key: Option<Expression>,
    #[n(1)]
    pub value: Expression,
    #[n(2)]
    pub line: u32,
}

impl Expression {
    /// What PHP's `(string)` gives for a scalar.
    pub fn to_text(&self) -> Option<String> {
        match self {
            Self::Null | Self::Bool(false) => Some(String::new()),
            Self::Bool(true) => Some("1".to_owned()),
            Self::Int(number) => Some(number.to_string()),
            Self::Float(number) => Some(number.to_string()),
            Self::String(text) => Some(text.clone()),
            _ => None,
        }
    }

    /// What PHP's `(bool)` gives, if the value is known.
    pub fn to_bool(&self) -> Option<bool> {
        match self {
            Self::Null => Some(false),
            Self::Bool(truth) => Some(*truth),
            Self::String(text) => Some(!matches!(text.as_str(), "" | "0")),
            Self::Array(items) => Some(!items.is_empty()),
            other => Some(other.number()? != 0.0),
        }
    }

    /// `operator operand`, computed if the operand allows it.
    pub fn unary(operator: &str, operand: Self) -> Self {
        let computed = match (operator, &operand) {
            ("!", _) => operand.to_bool().map(|truth| Self::Bool(!truth)),
            ("~", Self::Int(number)) => Some(Self::Int(!number)),
            ("-", Self::Int(number)) => number.checked_neg().map(Self::Int),
            ("-", Self::Float(number)) => Some(Self::Float(-number)),
            ("+", Self::Int(_) | Self::Float(_)) => Some(operand.clone()),
            _ => None,
        };
        computed
            .unwrap_or_else(|| Self::Unary { operator: operator.into(), operand: operand.into() })
    }

    /// `left operator right`, computed if the operands allow it.
    pub fn binary(operator: &str, left: Self, right: Self) -> Self {
        let operator = operator.to_ascii_lowercase();
        let computed = match operator.as_str() {
            "." => left.to_text().zip(right.to_text()).map(|(a, b)| Self::String(a + &b)),
            "??" if left == Self::Null => Some(right.clone()),
            "??" => left.to_bool().map(|_| left.clone()),
            "&&" | "and" | "||" | "or" | "xor" => logic(&operator, &left, &right).map(Self::Bool),
            "===" => are_identical(&left, &right).map(Self::Bool),
            "!==" => are_identical(&left, &right).map(|truth| Self::Bool(!truth)),
            "==" | "!=" | "<>" | "<" | "<=" | ">" | ">=" | "<=>" => {
                order(&left, &right).map(|order| comparison(&operator, order))
            }
            _ => arithmetic(&operator, &left, &right),
        };
        computed.unwrap_or_else(|| Self::Binary {
            operator,
            left: left.into(),
            right: right.into(),
        })
    }

    /// `condition ? then : otherwise`, decided if the condition is known.
    pub fn conditional(condition: Self, then: Option<Self>, otherwise: Self) -> Self {
        match condition.to_bool() {
            Some(true) => then.unwrap_or(condition),
            Some(false) => otherwise,
            None => Self::Conditional {
                condition: condition.into(),
                then: then.map(Box::new),
                otherwise: otherwise.into(),
            },
        }
    }

    /// The operands of an operation, or the keys and values of an array.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Array(items) => {
                items.iter().flat_map(|item| item.key.iter().chain([&item.value])).collect()
            }
            Self::Unary { operand, .. } => vec![operand],
            Self::Binary { left, right, .. } => vec![left, right],
            Self::Conditional { condition, then, otherwise } => {
                [condition].into_iter().chain(then).chain([otherwise]).map(Box::as_ref).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Replaces each of its [`Self::parts`], and computes what the new ones allow.
    pub fn try_map_parts<E>(
        &self,
        mut map: impl FnMut(&Self) -> Result<Self, E>,
    ) -> Result<Self, E> {
        Ok(match self {
            Self::Array(items) => {
                let item = |item: &ArrayItem| {
                    let key = item.key.as_ref().map(&mut map).transpose()?;
                    Ok(ArrayItem { key, value: map(&item.value)?, line: item.line })
                };
                Self::Array(items.iter().map(item).collect::<Result<_, E>>()?)
            }
            Self::Unary { operator, operand } => Self::unary(operator, map(operand)?),
            Self::Binary { operator, left, right } => {
                Self::binary(operator, map(left)?, map(right)?)
            }
            Self::Conditional { condition, then, otherwise } => {
                let then = then.as_deref().map(&mut map).transpose()?;
                Self::conditional(map(condition)?, then, map(otherwise)?)
            }
            other => other.clone(),
        })
    }

    fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }
}

/// The right side need not be known where the left one decides.
fn logic(operator: &str, left: &Expression, right: &Expression) -> Option<bool> {
    match (operator, left.to_bool()?) {
        ("&&" | "and", false) => Some(false),
        ("||" | "or", true) => Some(true),
        ("xor", truth) => Some(truth != right.to_bool()?),
        _ => right.to_bool(),
    }
}

/// Only scalars are compared.
fn are_identical(left: &Expression, right: &Expression) -> Option<bool> {
    left.to_text().and(right.to_text()).map(|_| left == right)
}

/// PHP's loose order, for two numbers, and for two strings of which one cannot be a number.
fn order(left: &Expression, right: &Expression) -> Option<Ordering> {
    let is_word = |text: &str| text.trim().parse::<f64>().is_err();
    match (left, right) {
        (Expression::Int(a), Expression::Int(b)) => Some(a.cmp(b)),
        (Expression::String(a), Expression::String(b)) => {
            (is_word(a) || is_word(b)).then(|| a.cmp(b))
        }
        _ => left.number()?.partial_cmp(&right.number()?),
    }
}

fn comparison(operator: &str, order: Ordering) -> Expression {
    Expression::Bool(match operator {
        "<=>" => return Expression::Int(order as i64),
        "==" => order.is_eq(),
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        ">=" => order.is_ge(),
        _ => order.is_ne(),
    })
}

/// As in PHP, a result that is no integer, or too large for one, is a float.
fn arithmetic(operator: &str, left: &Expression, right: &Expression) -> Option<Expression> {
    if let (&Expression::Int(a), &Expression::Int(b)) = (left, right)
        && let Some(exact) = integer_arithmetic(operator, a, b)
    {
        return Some(Expression::Int(exact));
    }
    let (a, b) = (left.number()?, right.number()?);
    let result = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        _ => return None,
    };
    result.is_finite().then_some(Expression::Float(result))
}

fn integer_arithmetic(operator: &str, a: i64, b: i64) -> Option<i64> {
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" if a.checked_rem(b) == Some(0) => a.checked_div(b),
        "%" => a.checked_rem(b),
        "**" => a.checked_pow(b.try_into().ok()?),
        "<<" => a.checked_shl(b.try_into().ok()?),
        ">>" => a.checked_shr(b.try_into().ok()?),
        "^" => Some(a ^ b),
        "|" => Some(a | b),
        "&" => Some(a & b),
        _ => None,
    }
}
