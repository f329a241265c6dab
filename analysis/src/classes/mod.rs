//! Classes, virtual types and their members, from names as people type them.

pub mod methods;
mod presence;
mod signature;

use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::records::di::{ALIASES, DECLARATIONS, SETUPS};
use magesnap_format::records::facts::{Index, SYMBOLS};
use magesnap_format::records::hierarchy::{PRODUCTION, type_key};
use magesnap_format::records::php::{Modifiers, TypeKind, short_name};
use magesnap_lookup::builtin::Builtin;
use magesnap_lookup::generated::Generated;
use magesnap_lookup::types::{Class, Types};

pub use self::presence::{Presence, Presences, is_missing, module_name, module_of};
pub use self::signature::signature;
use crate::{ClassName, Error, MemberName, Result, Shop, Symbol, clip, files, near};

/// The one of [`named`] that `given` means. A whole name counts before the endings of others.
pub fn resolve(shop: &Shop<'_>, given: &str) -> Result<ClassName> {
    let (name, mut all) = (ClassName::from_input(given), named(shop, given)?);
    if let Some(whole) = all.iter().position(|it| it.eq_ignore_ascii_case(&name)) {
        return Ok(all.swap_remove(whole));
    }
    // `Exception` is PHP's own, however many classes have that short name.
    match Builtin::named(&name).filter(|it| it.name == &*name) {
        Some(_) => Ok(name),
        None => only(shop, &name, all),
    }
}

/// The same, but of several it is the one that has `method`.
pub fn resolve_having(shop: &Shop<'_>, given: &str, method: &str) -> Result<ClassName> {
    let mut having = Vec::new();
    for class in named(shop, given)? {
        having.extend(shop.types.method(&class, method)?.map(|_| class));
    }
    if having.is_empty() { resolve(shop, given) } else { only(shop, given, having) }
}

fn only(shop: &Shop<'_>, given: &str, mut all: Vec<ClassName>) -> Result<ClassName> {
    match all.len() {
        0 => Err(unknown(shop, given)),
        1 => Ok(all.remove(0)),
        _ => Err(Error::Ambiguous {
            name: given.to_owned(),
            candidates: all.into_iter().map_into().collect(),
        }),
    }
}

/// The classes, and the names that only `di.xml` knows, that `given` may mean.
pub fn named(shop: &Shop<'_>, given: &str) -> Result<Vec<ClassName>> {
    let (name, snapshot) = (ClassName::from_input(given), shop.snapshot);
    // The object manager heeds case, and a virtual type's name may hold any character.
    for spelling in [&ClassName::new(given.trim()), &name] {
        if snapshot.get(&ALIASES, type_key(spelling))?.is_some()
            && snapshot.get(&DECLARATIONS, spelling.as_bytes())?.is_some()
        {
            return Ok(vec![spelling.clone()]);
        }
    }
    let declared = shop.types.entry(&name)?.filter(|_| name.contains('\\')).map(|it| it.name);
    let all = match declared.or(snapshot.get(&ALIASES, type_key(&name))?) {
        Some(whole) => vec![whole],
        None => [candidates(&shop.types, &name)?, classless(shop, &name)?].concat(),
    };
    Ok(all.iter().map(|name| ClassName::new(name)).collect())
}

/// The declared classes that `given` may mean: the one of that full name, else those whose names
/// end so, else those from which Magento would generate a class of that name.
pub fn candidates(types: &Types<'_>, given: &str) -> Result<Vec<String>> {
    let name = ClassName::from_input(given);
    for name in [name.to_string()].into_iter().chain(Generated::sources(&name)) {
        if let Some(entry) = types.entry(&name)?.filter(|_| name.contains('\\')) {
            return Ok(vec![entry.name]);
        }
        let mut declared = types.with_short_name(short_name(&name))?;
        declared.retain(|full| ends_in(full, &name));
        if !declared.is_empty() {
            return Ok(declared);
        }
    }
    Ok(Vec::new())
}

/// The classes whose short names hold `fragment`, the closest first.
pub fn containing(shop: &Shop<'_>, fragment: &str) -> Result<Vec<String>> {
    let fragment = type_key(fragment);
    let mut short_names = shop.snapshot.keys(&PRODUCTION.short_names)?;
    short_names.retain(|name| fragment.len() >= 3 && name.contains(&fragment));
    short_names.sort_by_key(|name| name.len());
    Ok(short_names
        .into_iter()
        .map(|name| shop.types.with_short_name(name))
        .flatten_ok()
        .try_collect()?)
}

/// The names without a class that are `name` or end in it, but for those that Magento generates.
pub fn classless(shop: &Shop<'_>, name: &str) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for key in shop.snapshot.keys(&ALIASES)? {
        if ends_in(key, name)
            && let Some(alias) = shop.snapshot.get(&ALIASES, key)?
            && shop.types.entry(&alias)?.is_none()
            && Generated::find(&shop.types, &alias)?.is_none()
        {
            found.push(alias);
        }
    }
    Ok(found)
}

/// What a full name in code or XML stands for. A name that nothing declares is taken for a class.
pub fn symbol(shop: &Shop<'_>, written: &str) -> Result<Symbol> {
    let name = ClassName::new(written.trim_end_matches("[]"));
    if let Some(declared) = shop.types.entry(&name)? {
        return Ok(Symbol::Class(ClassName::new(&declared.name)));
    }
    let setups = shop.snapshot.get(&SETUPS, name.as_bytes())?.unwrap_or_default();
    let is_virtual = setups.iter().any(|(_, setup)| setup.base.is_some());
    Ok(if is_virtual { Symbol::VirtualType(name) } else { Symbol::Class(name) })
}

/// The declared type from which Magento generates `class`, in one step or several.
pub fn generated_from(shop: &Shop<'_>, class: &str) -> Result<Option<String>> {
    if Generated::find(&shop.types, class)?.is_none() {
        return Ok(None);
    }
    let mut sources = Generated::sources(class).map(|source| shop.types.entry(&source));
    Ok(sources.find_map(Result::transpose).transpose()?.map(|declared| declared.name))
}

/// The type that declares the constant.
pub fn constant_owner(shop: &Shop<'_>, constant: &MemberName) -> Result<Option<Arc<Class>>> {
    let mut lineage = shop.types.lineage(&constant.class)?.into_iter();
    Ok(lineage.find(|class| class.constant(&constant.name).is_some()))
}

/// Whether `given` was resolved to `class` because Magento generates the one from the other.
pub fn is_generated_from(given: &ClassName, class: &str) -> bool {
    !ends_in(class, given) && Generated::sources(given).any(|source| ends_in(class, &source))
}

/// Whether `ending` is all of `class` or its last parts, in any case.
fn ends_in(class: &str, ending: &str) -> bool {
    class.split_at_checked(class.len().saturating_sub(ending.len())).is_some_and(|(head, tail)| {
        tail.eq_ignore_ascii_case(ending) && (head.is_empty() || head.ends_with('\\'))
    })
}

/// The error for a name that fits no class.
pub fn unknown(shop: &Shop<'_>, given: &str) -> Error {
    let name = ClassName::from_input(given);
    match nearest(shop, &name) {
        Ok(near) => Error::Unknown { kind: "class", name: name.into(), near },
        Err(error) => error,
    }
}

/// The classes with a similar short name, which a namespace orders, and then similar virtual types.
pub fn nearest(shop: &Shop<'_>, name: &ClassName) -> Result<Vec<String>> {
    const SUGGESTED_VIRTUAL_TYPES: usize = 2;
    let mut classes = Vec::new();
    for short in near::matches(short_name(name), shop.snapshot.keys(&PRODUCTION.short_names)?) {
        classes.extend(shop.types.with_short_name(&short)?);
    }
    if name.contains('\\') {
        let key = type_key(&clip(name, near::LONGEST));
        classes.sort_by_cached_key(|class| strsim::osa_distance(&type_key(class), &key));
    }
    classes.truncate(near::SUGGESTIONS);
    for key in
        near::matches(name, shop.snapshot.keys(&ALIASES)?).iter().take(SUGGESTED_VIRTUAL_TYPES)
    {
        classes.extend(shop.snapshot.get(&ALIASES, key)?);
    }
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

pub fn unknown_method(shop: &Shop<'_>, class: &str, method: &str) -> Error {
    match shop.types.methods(class) {
        Ok(all) => Error::unknown("method of this class", method, all.iter().map(|it| &it.name)),
        Err(error) => error.into(),
    }
}

/// The error for a name that no class has a method of. The index knows names only in lower case,
/// so a declaration gives the spelling of each suggestion.
pub fn unknown_method_anywhere(shop: &Shop<'_>, name: &str) -> Result<Error> {
    let first_letter = name.get(..1).unwrap_or_default();
    let known = shop.snapshot.names(Index::Method, first_letter, Scope::Production)?;
    let mut near = near::matches(name, known);
    for suggestion in &mut near {
        let files = files::holding(shop, Index::Method, suggestion)?;
        let Some(file) = files.first() else { continue };
        let mut declared = file.facts(&SYMBOLS)?.types.into_iter().flat_map(|it| it.methods);
        if let Some(method) = declared.find(|it| it.name.eq_ignore_ascii_case(suggestion)) {
            *suggestion = method.name;
        }
    }
    Ok(Error::Unknown { kind: "method", name: name.to_owned(), near })
}

pub fn is_concrete(class: &Class) -> bool {
    class.kind == TypeKind::Class && !class.modifiers.has(Modifiers::ABSTRACT)
}
