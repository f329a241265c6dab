//! Methods as people name them, and the names under which the configuration reaches a class.

use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::records::di::{HookKind, Mention, MentionKind, hook_key};
use magesnap_format::records::entry_point::EntryPoint;
use magesnap_format::records::facts::{Index, SYMBOLS};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::{Modifiers, TypeKind, short_name};
use magesnap_lookup::di::Di;
use magesnap_lookup::types::Class;

use crate::tools::wiring::di::dependents::aliases_of;
use magesnap_analysis::{Error, Result, Shop, classes, files, near};

/// The class or virtual type that `given` means. Of several, it is the one that has `method`.
pub fn class_with(shop: &Shop<'_>, given: &str, method: &str) -> Result<String> {
    let exact = classes::normalized(given);
    if Di::new(shop.snapshot, &shop.types).setup(&exact, Area::Global)?.base.is_some() {
        return Ok(exact);
    }
    let all = classes::candidates(&shop.types, given)?;
    let mut having = Vec::new();
    for class in &all {
        having.extend(shop.types.method(class, method)?.map(|_| class.clone()));
    }
    let mut candidates = if having.is_empty() { all } else { having };
    match candidates.len() {
        0 => Err(classes::unknown(shop, given)),
        1 => Ok(candidates.remove(0)),
        _ => Err(Error::Ambiguous { name: given.to_owned(), candidates }),
    }
}

pub fn unknown_method(shop: &Shop<'_>, class: &str, method: &str) -> Error {
    match shop.types.methods(class) {
        Ok(all) => Error::unknown("method of this class", method, all.iter().map(|it| &it.name)),
        Err(error) => error.into(),
    }
}

/// The error for a name that no class has a method of. The index knows names only in lower case,
/// so a declaration gives the spelling of each suggestion.
pub fn unknown_anywhere(shop: &Shop<'_>, name: &str) -> Result<Error> {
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

/// `class`, and each preference and virtual type that leads to it in some area.
pub fn names_of(shop: &Shop<'_>, class: &str) -> Result<Vec<String>> {
    let aliases = aliases_of(shop, class, None)?.into_iter().map(|alias| alias.name);
    Ok(std::iter::once(class.to_owned()).chain(aliases).collect())
}

/// Where the configuration hands control to `class`, by any of its names.
pub fn entry_points(shop: &Shop<'_>, class: &str) -> Result<Vec<EntryPoint>> {
    let names = names_of(shop, class)?;
    Ok(names.iter().map(|name| shop.snapshot.entry_points_of(name)).flatten_ok().try_collect()?)
}

/// Those of them that start `method`.
pub fn entry_points_at(shop: &Shop<'_>, class: &str, method: &str) -> Result<Vec<EntryPoint>> {
    let mut entries = entry_points(shop, class)?;
    entries.retain(|entry| entry.method.eq_ignore_ascii_case(method));
    Ok(entries)
}

/// `Save` for `beforeSave`, `aroundSave` or `afterSave`.
pub fn without_hook(method: &str) -> Option<&str> {
    HookKind::ALL.iter().find_map(|kind| method.strip_prefix(kind.as_str()))
}

/// Where `di.xml` declares `class` as a plugin. The owner of each is the type that it is for.
pub fn plugin_declarations(shop: &Shop<'_>, class: &str) -> Result<Vec<Mention>> {
    let mut mentions = Di::new(shop.snapshot, &shop.types).declarations(class)?.mentions;
    mentions.retain(|mention| mention.kind == MentionKind::Plugin);
    Ok(mentions)
}

/// Each `Type::method` that a method wraps, if it is a plugin's. No code calls such a one by name.
pub fn wrapped_by(shop: &Shop<'_>, class: &str, method: &str) -> Result<Vec<String>> {
    let Some(wrapped) = without_hook(method).map(hook_key) else { return Ok(Vec::new()) };
    let targets = plugin_declarations(shop, class)?.into_iter().map(|it| it.owner).unique();
    Ok(targets.map(|target| format!("{target}::{wrapped}")).collect())
}

/// Such as `api POST /V1/orders (webapi_rest)`.
pub fn describe(EntryPoint { kind, name, area, .. }: &EntryPoint) -> String {
    if *area == Area::Global { format!("{kind} {name}") } else { format!("{kind} {name} ({area})") }
}

/// A method beside the path of its file, which tells the namespace.
pub fn label(class: Option<&str>, method: &str) -> String {
    match (class, method) {
        (Some(class), "") => short_name(class).to_owned(),
        (Some(class), method) => format!("{}::{method}", short_name(class)),
        (None, "") => "top-level code".to_owned(),
        (None, function) => function.to_owned(),
    }
}

/// The same with the class in full.
pub fn full_label(class: Option<&str>, method: &str) -> String {
    class.map_or_else(|| label(None, method), |class| format!("{class}::{method}"))
}

pub fn is_concrete(class: &Class) -> bool {
    class.kind == TypeKind::Class && !class.modifiers.has(Modifiers::ABSTRACT)
}
