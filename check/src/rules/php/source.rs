//! What the rules of PHP ask of a file, and of the types around it.

use std::sync::Arc;

use magesnap_analysis::{Result, Shop};
use magesnap_format::records::facts::SPELLINGS;
use magesnap_format::records::file::{Diagnostic, Language, PHP_SYNTAX_ERROR};
use magesnap_format::records::place::Place;
use magesnap_format::records::spelling::{NameRole, Spelling};
use magesnap_lookup::types::{Class, Linked, Member};

use crate::file::JudgedFile;

/// Libraries ship classes for packages that they only suggest, and for other releases of PHP.
pub fn is_php(file: &JudgedFile<'_>) -> bool {
    matches!(file.class.language, Language::Php | Language::Template) && !file.is_plain_library()
}

pub fn syntax_error<'a>(file: &'a JudgedFile<'_>) -> Option<&'a Diagnostic> {
    file.diagnostics.iter().find(|it| it.message == PHP_SYNTAX_ERROR)
}

/// Whether its facts are whole. After a syntax error, nothing else is said of a file.
pub fn is_parsed(file: &JudgedFile<'_>) -> bool {
    is_php(file) && syntax_error(file).is_none()
}

/// The types that PHP takes from this file whenever it is asked for them.
pub fn linked_types(shop: &Shop<'_>, file: &JudgedFile<'_>) -> Result<Vec<Arc<Linked>>> {
    if !is_parsed(file) {
        return Ok(Vec::new());
    }
    let (types, mut found) = (&file.symbols()?.types, Vec::new());
    for declared in types.iter().filter(|it| it.conditions.is_empty()) {
        let Some(linked) = shop.types.linked(&declared.name)? else { continue };
        if linked.class.file == file.path && linked.class.name_span == declared.name_span {
            found.push(linked);
        }
    }
    Ok(found)
}

/// Whether all members of the type are known. A broken file may have lost some.
pub fn knows_members(shop: &Shop<'_>, linked: &Linked) -> Result<bool> {
    for class in linked.lineage.iter().filter(|it| !it.is_builtin()) {
        if shop.snapshot.file(&class.file)?.is_some_and(|it| !it.diagnostics.is_empty()) {
            return Ok(false);
        }
    }
    Ok(linked.knows_members)
}

/// Whether `holds` of a type below `class`, or may hold of one that is not fully known.
pub fn any_below(shop: &Shop<'_>, class: &str, holds: impl Fn(&Linked) -> bool) -> Result<bool> {
    for subtype in shop.types.subtypes(class)? {
        if shop.types.linked(&subtype.name)?.is_some_and(|it| holds(&it) || !it.knows_members) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn place_of(file: &JudgedFile<'_>, spelling: &Spelling<'_>) -> Place {
    file.place(spelling.line).with_span(Some(spelling.span))
}

/// Where the declaration of `class` names `ancestor`.
pub fn place_of_ancestor(file: &JudgedFile<'_>, class: &Class, ancestor: &str) -> Result<Place> {
    let mut spellings = file.spellings()?.iter().filter(|it| class.lines.contains(it.line));
    let found = spellings.find(|it| is_ancestor(it.role) && it.name.eq_ignore_ascii_case(ancestor));
    Ok(found.map_or_else(|| class.place(), |it| place_of(file, &it)))
}

pub fn is_ancestor(role: NameRole) -> bool {
    matches!(role, NameRole::Extends | NameRole::Implements | NameRole::TraitUse)
}

/// The method's own place if `class` declares it, and else that of the class.
pub fn place_in(class: &Class, method: &Member) -> Place {
    if method.owner.file == class.file { method.place() } else { class.place() }
}

/// Whether the declaration whose name is at `place` has the attribute.
pub fn has_attribute(shop: &Shop<'_>, place: &Place, attribute: &str) -> Result<bool> {
    let Some((file, name)) = shop.snapshot.file(&place.file)?.zip(place.span) else {
        return Ok(false);
    };
    let spellings = file.facts(&SPELLINGS)?;
    let earlier = spellings.iter().take_while(|it| it.span.start < name.start);
    Ok(earlier.fold(false, |found, it| match it.role {
        NameRole::Declaration => false,
        role => found || role == NameRole::Attribute && it.name.eq_ignore_ascii_case(attribute),
    }))
}
