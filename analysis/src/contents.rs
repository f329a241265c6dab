//! Which files a snapshot holds, which it could not take, and the parts of one.

use magesnap_format::FileRef;
use magesnap_format::records::facts::{OUTLINE, Section};
use magesnap_format::records::file::{SKIPPED, Skipped};

use crate::paths::Patterns;
use crate::{Error, Result, Shop, classes};

/// The methods, elements or headings of a file, in its order.
pub fn outline(file: FileRef<'_>) -> Result<Vec<Section>> {
    Ok(file.facts(&OUTLINE)?)
}

/// Whether a line just above a declaration is a part of its comment, attributes or decorators.
pub fn leads_declaration(line: &str) -> bool {
    line.trim_start().starts_with(['/', '*', '#', '@'])
}

/// The method or function that `given` names, with or without its class.
pub fn named_section<'a>(outline: &'a [Section], given: &str) -> Result<&'a Section> {
    let (_, name) = classes::split_method(given);
    let named = || outline.iter().map(|section| (classes::split_method(&section.name).1, section));
    // One file of another language often has several classes, or `Cart` beside `cart`.
    let found = named().find(|(_, section)| section.name == given);
    let found = found.or_else(|| named().rfind(|(other, _)| other.eq_ignore_ascii_case(name)));
    let unknown = || Error::unknown("method of this file", name, named().map(|(name, _)| name));
    found.map(|(_, section)| section).ok_or_else(unknown)
}

/// What the walk left out, of the paths that start with `prefix`.
pub fn skipped_under(shop: &Shop<'_>, prefix: &str) -> Result<Vec<Skipped>> {
    Ok(shop.snapshot.scan(&SKIPPED, prefix)?)
}

/// Patterns that fit no module are an error, so that a slip does not pass for an empty answer.
pub fn known_modules(shop: &Shop<'_>, given: &str) -> Result<Patterns> {
    let patterns = Patterns::new(given)?;
    let components = shop.snapshot.components()?;
    let names = || components.all.iter().map(|component| &component.name);
    if names().any(|name| patterns.matches(name)) {
        Ok(patterns)
    } else {
        Err(Error::unknown("module", given, names()))
    }
}
