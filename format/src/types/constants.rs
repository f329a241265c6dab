//! The values of class constants, and of the expressions that hold them.

use super::Types;
use crate::Result;
use crate::records::php::{ArrayItem, Expression};

/// Constants that refer to one another further than this are taken for a cycle.
const MAX_CONSTANT_DEPTH: u32 = 32;

impl Types<'_> {
    /// The value of `class::name`, inherited or not, computed as far as it can be.
    pub fn constant(&self, class: &str, name: &str) -> Result<Option<Expression>> {
        self.constant_at(class, name, 0)
    }

    /// Follows the class constants in `expression` and joins its strings. `static` means `class`.
    /// What cannot be computed stays as it is.
    pub fn evaluate(&self, expression: &Expression, class: &str) -> Result<Expression> {
        self.evaluate_at(expression, class, 0)
    }

    fn constant_at(&self, class: &str, name: &str, depth: u32) -> Result<Option<Expression>> {
        if name.eq_ignore_ascii_case("class") {
            return Ok(Some(Expression::String(class.trim_start_matches('\\').to_owned())));
        }
        if depth > MAX_CONSTANT_DEPTH {
            return Ok(None);
        }
        let lineage = self.lineage(class)?;
        let constant = lineage.iter().find_map(|owner| owner.constant(name));
        constant.map(|constant| self.evaluate_at(&constant.value, class, depth + 1)).transpose()
    }

    fn evaluate_at(&self, expression: &Expression, class: &str, depth: u32) -> Result<Expression> {
        // Each operand counts twice, which keeps a cycle that branches from growing for long.
        let operand = |expression| self.evaluate_at(expression, class, depth + 1);
        Ok(match expression {
            Expression::ClassConstant { class: owner, name } => {
                let owner = if owner == "static" { class } else { owner };
                self.constant_at(owner, name, depth)?.unwrap_or_else(|| expression.clone())
            }
            Expression::Binary { operator, left, right } => {
                Expression::fold(operator, operand(left)?, operand(right)?)
            }
            Expression::Array(items) => {
                let item = |item: &ArrayItem| {
                    let at = |expression| self.evaluate_at(expression, class, depth + 4);
                    let key = item.key.as_ref().map(at).transpose()?;
                    Ok(ArrayItem { key, value: at(&item.value)?, line: item.line })
                };
                Expression::Array(items.iter().map(item).collect::<Result<_>>()?)
            }
            other => other.clone(),
        })
    }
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

    /// `left operator right`, computed if the operands allow it.
    pub fn fold(operator: &str, left: Self, right: Self) -> Self {
        let folded = match (operator, &left, &right) {
            (".", ..) => left.to_text().zip(right.to_text()).map(|(a, b)| Self::String(a + &b)),
            (_, &Self::Int(a), &Self::Int(b)) => match operator {
                "+" => a.checked_add(b),
                "-" => a.checked_sub(b),
                "*" => a.checked_mul(b),
                "/" if a.checked_rem(b) == Some(0) => a.checked_div(b),
                "**" => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)),
                "<<" => u32::try_from(b).ok().and_then(|b| a.checked_shl(b)),
                ">>" => u32::try_from(b).ok().and_then(|b| a.checked_shr(b)),
                "%" => a.checked_rem(b),
                "^" => Some(a ^ b),
                "|" => Some(a | b),
                "&" => Some(a & b),
                _ => None,
            }
            .map(Self::Int),
            _ => None,
        };
        let operator = operator.to_owned();
        folded.unwrap_or_else(|| Self::Binary { operator, left: left.into(), right: right.into() })
    }
}
