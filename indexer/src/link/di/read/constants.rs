//! The values of the constants that `const` and `init_parameter` arguments name.

use std::convert::Infallible;

use indexmap::IndexMap;
use magesnap_format::Result;
use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::php::{ArrayItem, Expression};
use magesnap_format::records::place::Place;
use magesnap_lookup::builtin::Builtin;

use crate::link::di::Context;

/// PHP's `constant`, or `None` if the shop proves that there is no such constant.
pub fn value(context: &Context<'_>, name: &str, place: &Place) -> Result<Option<Value>> {
    let Some((class, constant)) = name.split_once("::") else {
        // Any extension, and any call of `define`, may add a global constant.
        return Ok(Some(convert(builtin(name), place)));
    };
    let types = context.shop.types();
    // `::class` is syntax, and not a constant.
    if constant == "class" {
        return Ok(None);
    }
    if let Some(expression) = types.constant(class, constant)? {
        return Ok(Some(convert(with_builtins(&expression), place)));
    }
    if Builtin::named(class).is_some() {
        return Ok(Some(convert(builtin(name), place)));
    }
    let is_proved =
        context.references.is_missing(class)? || context.references.knows_lineage(class)?;
    Ok((!is_proved).then_some(Value::Unknown))
}

fn builtin(name: &str) -> Expression {
    let mut rows = include_str!("php_constants.txt").lines();
    let json = rows.find_map(|row| row.strip_prefix(name)?.strip_prefix(' ')).unwrap_or_default();
    let text = serde_json::from_str(json).map(Expression::String);
    text.or(json.parse().map(Expression::Int)).unwrap_or(Expression::Unknown)
}

/// Fills in PHP's own constants, which are all that the shop's classes leave open.
fn with_builtins(expression: &Expression) -> Expression {
    match expression {
        Expression::Constant(name) => builtin(name),
        Expression::ClassConstant { class, name } => builtin(&format!("{class}::{name}")),
        other => {
            let Ok(filled) = other.try_map_parts(|part| Ok::<_, Infallible>(with_builtins(part)));
            filled
        }
    }
}

fn convert(expression: Expression, place: &Place) -> Value {
    match expression {
        Expression::Null => Value::Null,
        Expression::Bool(value) => Value::Bool(value),
        Expression::Int(number) => Value::Number(number.to_string()),
        Expression::Float(number) => Value::Number(number.to_string()),
        Expression::String(text) => Value::Text(text),
        Expression::Array(items) => array(items, place).unwrap_or(Value::Unknown),
        _ => Value::Unknown,
    }
}

fn array(items: Vec<ArrayItem>, place: &Place) -> Option<Value> {
    let (mut converted, mut next_index) = (IndexMap::new(), 0_i64);
    for ArrayItem { key, value, .. } in items {
        let key = key.unwrap_or(Expression::Int(next_index)).to_text()?;
        if let Ok(index) = key.parse::<i64>() {
            next_index = next_index.max(index.saturating_add(1));
        }
        converted.insert(key.clone(), Argument::new(&key, convert(value, place), place));
    }
    Some(Value::Array(converted.into_values().collect()))
}
