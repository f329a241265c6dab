//! Class names as people type them, and signatures as they read best.

use itertools::Itertools;
use magesnap_format::records::hierarchy::{PRODUCTION, type_key};
use magesnap_format::records::php::{Method, Modifiers, Parameter, short_name};
use magesnap_format::types::Types;

use crate::{Result, Shop, ToolError, near};

/// The full name of the one class that `given` means.
pub fn resolve(shop: &Shop<'_>, given: &str) -> Result<String> {
    let mut candidates = candidates(&shop.types, given)?;
    match candidates.len() {
        0 => Err(unknown(shop, given)),
        1 => Ok(candidates.remove(0)),
        _ => Err(ToolError::Ambiguous { name: given.to_owned(), candidates }),
    }
}

/// The classes that `given` may mean: the one of that full name, else those whose names end so,
/// else those from which Magento would generate a class of that name.
pub fn candidates(types: &Types<'_>, given: &str) -> Result<Vec<String>> {
    let name = normalized(given);
    let declared = declared_as(types, &name)?;
    if !declared.is_empty() {
        return Ok(declared);
    }
    sources_of_generated(&name)
        .iter()
        .map(|source| declared_as(types, source))
        .flatten_ok()
        .collect()
}

fn declared_as(types: &Types<'_>, name: &str) -> Result<Vec<String>> {
    if let Some(entry) = types.entry(name)?.filter(|_| name.contains('\\')) {
        return Ok(vec![entry.name]);
    }
    let ending = format!("\\{}", type_key(name));
    let mut names = types.with_short_name(short_name(name))?;
    names.retain(|full| format!("\\{}", type_key(full)).ends_with(&ending));
    Ok(names)
}

/// Takes a name with doubled backslashes, slashes or `::class`, as it is copied from JSON or code.
pub fn normalized(given: &str) -> String {
    given
        .trim()
        .trim_end_matches("::class")
        .split(['\\', '/'])
        .filter(|part| !part.is_empty())
        .join("\\")
}

/// The classes from which Magento's code generators would make one named `name`.
pub fn sources_of_generated(name: &str) -> Vec<String> {
    let without = |suffix: &str| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
        (end.eq_ignore_ascii_case(suffix) && !stem.is_empty()).then_some(stem)
    };
    let extended =
        ["ExtensionInterfaceFactory", "ExtensionFactory", "ExtensionInterface", "Extension"];
    let wrapped = ["\\Interceptor", "\\Proxy", "Factory"];
    let interface = extended.into_iter().find_map(without).map(|stem| format!("{stem}Interface"));
    interface.into_iter().chain(wrapped.into_iter().find_map(without).map(str::to_owned)).collect()
}

/// The error for a name that fits no class, with the classes whose names are closest.
pub fn unknown(shop: &Shop<'_>, given: &str) -> ToolError {
    let name = normalized(given);
    let near = || -> Result<Vec<String>> {
        let short_names =
            near::matches(short_name(&name), shop.snapshot.keys(&PRODUCTION.short_names)?);
        let mut full: Vec<String> = short_names
            .iter()
            .map(|short| shop.types.with_short_name(short))
            .flatten_ok()
            .try_collect()?;
        if name.contains('\\') {
            full.sort_by_cached_key(|other| {
                strsim::osa_distance(&type_key(other), &type_key(&crate::answer::clip(&name, 300)))
            });
        }
        Ok(full.into_iter().take(5).collect())
    };
    near().map_or_else(
        |error| error,
        |near| ToolError::Unknown { kind: "class", name: name.clone(), near },
    )
}

/// Splits `Cart::addItem()` into its class, if it has one, and its method.
pub fn split_method(given: &str) -> (Option<&str>, &str) {
    let given = given.trim().trim_end_matches("()");
    let parts = given.rsplit_once("::").or_else(|| given.rsplit_once("->"));
    parts.map_or((None, given), |(class, method)| {
        (Some(class).filter(|class| !class.is_empty()), method)
    })
}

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
pub fn short_hint(hint: &str) -> String {
    hint.split_inclusive(|c: char| !(c.is_alphanumeric() || c == '_' || c == '\\'))
        .map(short_name)
        .collect()
}
