//! Methods as people name them, and the names under which the configuration reaches a class.

use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::di::Di;
use magesnap_format::records::entry_point::EntryPoint;
use magesnap_format::records::facts::{Index, SYMBOLS};
use magesnap_format::records::file::{Area, File};
use magesnap_format::records::php::{Modifiers, TypeKind, short_name};
use magesnap_format::types::Class;

use crate::tools::wiring::di::dependents::aliases_of;
use crate::{Result, Shop, ToolError, classes, near};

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
        _ => Err(ToolError::Ambiguous { name: given.to_owned(), candidates }),
    }
}

pub fn unknown_method(shop: &Shop<'_>, class: &str, method: &str) -> ToolError {
    match shop.types.methods(class) {
        Ok(all) => {
            ToolError::unknown("method of this class", method, all.iter().map(|it| &it.name))
        }
        Err(error) => error.into(),
    }
}

/// The error for a name that no class has a method of. The index knows names only in lower case,
/// so a declaration gives the spelling of each suggestion.
pub fn unknown_anywhere(shop: &Shop<'_>, name: &str) -> Result<ToolError> {
    let first_letter = name.get(..1).unwrap_or_default();
    let known = shop.snapshot.names(Index::Method, first_letter, Scope::Production)?;
    let mut near = near::matches(name, known);
    for suggestion in &mut near {
        let files = shop.snapshot.files_with(Index::Method, suggestion, Scope::Production)?;
        let Some(file) = files.first() else { continue };
        let mut declared = file.facts(&SYMBOLS)?.types.into_iter().flat_map(|it| it.methods);
        if let Some(method) = declared.find(|it| it.name.eq_ignore_ascii_case(suggestion)) {
            *suggestion = method.name;
        }
    }
    Ok(ToolError::Unknown { kind: "method", name: name.to_owned(), near })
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

pub fn is_concrete(class: &Class) -> bool {
    class.kind == TypeKind::Class && !class.modifiers.has(Modifiers::ABSTRACT)
}

/// Whether the file at `path` belongs to a module that is switched off.
pub fn is_off(shop: &Shop<'_>, path: &str) -> Result<bool> {
    shop.snapshot.file(path)?.map_or(Ok(false), |file| is_file_off(shop, &file))
}

pub fn is_file_off(shop: &Shop<'_>, file: &File) -> Result<bool> {
    let components = shop.snapshot.components()?;
    let component = file.class.component.as_deref().and_then(|name| components.named(name));
    Ok(component.is_some_and(|component| !component.enabled))
}
