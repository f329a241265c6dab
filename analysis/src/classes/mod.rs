//! Class names as people type them.

mod signature;

use itertools::Itertools;
use magesnap_format::records::hierarchy::{PRODUCTION, type_key};
use magesnap_format::records::php::short_name;
use magesnap_lookup::types::Types;

pub use self::signature::signature;
use crate::clip;
use crate::{Error, Result, Shop, near};

/// The full name of the one class that `given` means.
pub fn resolve(shop: &Shop<'_>, given: &str) -> Result<String> {
    let mut candidates = candidates(&shop.types, given)?;
    match candidates.len() {
        0 => Err(unknown(shop, given)),
        1 => Ok(candidates.remove(0)),
        _ => Err(Error::Ambiguous { name: given.to_owned(), candidates }),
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
pub fn unknown(shop: &Shop<'_>, given: &str) -> Error {
    let name = normalized(given);
    match nearest(shop, &name) {
        Ok(near) => Error::Unknown { kind: "class", name, near },
        Err(error) => error,
    }
}

/// The classes with a similar short name. A namespace, if one was given, orders them.
fn nearest(shop: &Shop<'_>, name: &str) -> Result<Vec<String>> {
    let mut classes = Vec::new();
    for short in near::matches(short_name(name), shop.snapshot.keys(&PRODUCTION.short_names)?) {
        classes.extend(shop.types.with_short_name(&short)?);
    }
    if name.contains('\\') {
        let key = type_key(&clip(name, near::LONGEST));
        classes.sort_by_cached_key(|class| strsim::osa_distance(&type_key(class), &key));
    }
    classes.truncate(near::SUGGESTIONS);
    Ok(classes)
}

/// Splits `Cart::addItem()` into its class, if it has one, and its method.
pub fn split_method(given: &str) -> (Option<&str>, &str) {
    let given = given.trim().trim_end_matches("()");
    let parts = given.rsplit_once("::").or_else(|| given.rsplit_once("->"));
    parts.map_or((None, given), |(class, method)| {
        (Some(class).filter(|class| !class.is_empty()), method)
    })
}
