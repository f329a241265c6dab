//! Signatures as they read best.

use itertools::Itertools;
use magesnap_format::records::php::{Method, Modifiers, Parameter, short_name};

/// Such as `protected static total(Item $item, $round = true): float`. Class names are short.
pub fn signature(method: &Method) -> String {
    let keywords = [
        (Modifiers::FINAL, "final "),
        (Modifiers::ABSTRACT, "abstract "),
        (Modifiers::PROTECTED, "protected "),
        (Modifiers::PRIVATE, "private "),
        (Modifiers::STATIC, "static "),
    ];
    let keywords = keywords
        .iter()
        .filter(|(flag, _)| method.modifiers.has(*flag))
        .map(|(_, word)| word)
        .join("");
    let parameters = method.parameters.iter().map(parameter).join(", ");
    let returns = method.returns.as_ref().or(method.documented_returns.as_ref());
    let returns = returns.map(|hint| format!(": {}", short_hint(hint))).unwrap_or_default();
    format!("{keywords}{}({parameters}){returns}", method.name)
}

fn parameter(parameter: &Parameter) -> String {
    let hint = parameter.hint.as_ref().map(|hint| short_hint(hint) + " ").unwrap_or_default();
    let dots = if parameter.variadic { "..." } else { "" };
    let default = parameter.default.as_ref().map(|value| format!(" = {value}")).unwrap_or_default();
    format!("{hint}{dots}${}{default}", parameter.name)
}

/// A type hint without namespaces.
fn short_hint(hint: &str) -> String {
    hint.split_inclusive(|c: char| !(c.is_alphanumeric() || c == '_' || c == '\\'))
        .map(short_name)
        .collect()
}
