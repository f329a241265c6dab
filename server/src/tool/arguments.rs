//! Arguments as clients and shells really send them, to the types that tools declare.

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Arguments, Parameter, Tool};
use crate::answer::{clip, spelled_out};
use magesnap_analysis::{Error, Result};

/// Clients send these to any tool. One that has no use for them passes over them.
const COMMON: [&str; 4] = ["limit", "offset", "area", "theme"];
/// These take any text, in which `~` is no short form.
const VERBATIM: [&str; 4] = ["pattern", "phrase", "error", "diff"];

/// Refuses unknown, missing and overlong arguments, and converts those that have another spelling of the
/// right type. A misspelt filter must not be passed over, as the answer would look right.
pub(super) fn checked(tool: &Tool, given: Arguments) -> Result<Arguments> {
    let mut arguments = Arguments::new();
    for (name, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
        match tool.parameters().iter().find(|parameter| parameter.name == name) {
            Some(_) if value.as_str().is_some_and(|text| text.is_empty()) => {}
            Some(parameter) => {
                let wrong = || misuse(tool, format!("`{name}` must be {}", expected(parameter)));
                let value = converted(parameter, value).ok_or_else(wrong)?;
                check_length(parameter, &value)?;
                arguments.insert(name, value);
            }
            None if COMMON.contains(&name.as_str()) => {}
            None => {
                return Err(misuse(tool, format!("There is no argument `{}`", clip(&name, 80))));
            }
        }
    }
    match tool.parameters().iter().find(|p| p.required && !arguments.contains_key(&p.name)) {
        Some(missing) => Err(misuse(tool, format!("`{}` is required", missing.name))),
        None => Ok(arguments),
    }
}

pub(super) fn typed<A: DeserializeOwned>(arguments: Arguments) -> Result<A> {
    serde_path_to_error::deserialize(Value::Object(arguments)).map_err(|error| {
        let name =
            error.path().iter().next().map(|_| format!(" `{}`", error.path())).unwrap_or_default();
        Error::invalid(format!("Bad argument{name}: {}.", clip(&error.inner().to_string(), 500)))
    })
}

fn check_length(parameter: &Parameter, value: &Value) -> Result<()> {
    let Parameter { name, max_length, .. } = parameter;
    match value.as_str().map(|text| text.chars().count()) {
        Some(length) if length > *max_length => Err(Error::invalid(format!(
            "`{name}` has {length} characters, and takes at most {max_length}."
        ))),
        _ => Ok(()),
    }
}

fn converted(parameter: &Parameter, value: Value) -> Option<Value> {
    let value = match (parameter.json_type.as_str(), value) {
        ("string", Value::Array(items)) => {
            items.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.join(",").into()
        }
        ("string", value @ (Value::Number(_) | Value::Bool(_))) => value.to_string().into(),
        ("string", Value::String(text)) if !VERBATIM.contains(&parameter.name.as_str()) => {
            spelled_out(&text).into()
        }
        ("string", value) => value,
        (_, Value::String(text)) => serde_json::from_str(&text).ok()?,
        (_, value) => value,
    };
    match (parameter.json_type.as_str(), value) {
        ("string", Value::String(text)) if !parameter.choices.is_empty() => parameter
            .choices
            .iter()
            .find(|choice| choice.eq_ignore_ascii_case(&text))
            .map(|c| c.as_str().into()),
        ("integer", Value::Number(number)) => {
            let whole =
                || number.as_f64().filter(|n| *n >= 0.0 && n.fract() == 0.0).map(|n| n as u64);
            number.as_u64().or_else(whole).map(Value::from)
        }
        ("string", value @ Value::String(_))
        | ("number", value @ Value::Number(_))
        | ("boolean", value @ Value::Bool(_))
        | ("array", value @ Value::Array(_))
        | ("object", value @ Value::Object(_)) => Some(value),
        _ => None,
    }
}

fn expected(parameter: &Parameter) -> String {
    match parameter.json_type.as_str() {
        _ if !parameter.choices.is_empty() => format!("one of {}", parameter.choices.join(", ")),
        "integer" => "a whole number, 0 or more".to_owned(),
        "boolean" => "true or false".to_owned(),
        kind @ ("array" | "object") => format!("an {kind}"),
        kind => format!("a {kind}"),
    }
}

fn misuse(tool: &Tool, fault: String) -> Error {
    let usage = |parameter: &Parameter| {
        let required = if parameter.required { ", required" } else { "" };
        format!(
            "\n  {} ({}{required}) {}",
            parameter.name, parameter.json_type, parameter.description
        )
    };
    let usage = tool.parameters().iter().map(usage).map(|line| line.trim_end().to_owned()).join("");
    let takes = if usage.is_empty() { "no arguments." } else { "these:" };
    Error::invalid(format!("{fault}. {} takes {takes}{usage}", tool.full_name()))
}
