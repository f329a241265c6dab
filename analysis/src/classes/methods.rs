//! Where a method is defined.

use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::records::facts::{Index, SYMBOLS};
use magesnap_format::records::php::{Method, Modifiers};
use magesnap_format::records::place::{Lines, Place};
use serde::Serialize;

use crate::{Result, Shop, classes};

#[derive(Serialize)]
pub struct Definition {
    /// Absent for a function.
    pub class: Option<String>,
    pub method: String,
    pub signature: String,
    pub summary: String,
    pub deprecated: bool,
    /// Declared by a `@method` tag, and so without a body.
    pub magic: bool,
    #[serde(flatten)]
    pub place: Place,
    #[serde(skip)]
    pub lines: Lines,
}

/// Of several classes with that name, those that have the method are the ones meant.
pub fn in_class(
    shop: &Shop<'_>,
    given: &str,
    name: &str,
) -> Result<(Option<String>, Vec<Definition>)> {
    let candidates = classes::candidates(&shop.types, given)?;
    let mut having = Vec::new();
    for class in &candidates {
        let definitions = reached_from(shop, class, name)?;
        having.extend((!definitions.is_empty()).then_some((class, definitions)));
    }
    let Some(likeliest) = candidates.first() else { return Err(classes::unknown(shop, given)) };
    match having.len() {
        0 => Err(classes::unknown_method(shop, likeliest, name)),
        1 => {
            let (class, definitions) = having.remove(0);
            Ok((Some(class.clone()), definitions))
        }
        _ => {
            let running = having.into_iter().filter_map(|(_, all)| all.into_iter().next());
            Ok((None, running.unique_by(|definition| definition.place.clone()).collect()))
        }
    }
}

/// Real definitions in the order in which PHP looks, and then those of `@method` tags.
fn reached_from(shop: &Shop<'_>, class: &str, name: &str) -> Result<Vec<Definition>> {
    let lineage = shop.types.lineage(class)?;
    let mut definitions = Vec::new();
    for magic in [false, true] {
        for owner in &lineage {
            let methods = if magic { &owner.magic_methods } else { &owner.methods };
            let named = methods.iter().filter(|method| method.name.eq_ignore_ascii_case(name));
            definitions.extend(named.map(|method| Definition {
                magic,
                ..Definition::new(Some(&owner.name), method, &owner.file)
            }));
        }
    }
    Ok(definitions)
}

/// Tests are searched only for a name that nothing else has.
pub fn anywhere(shop: &Shop<'_>, name: &str) -> Result<Vec<Definition>> {
    let mut files = shop.snapshot.files_with(Index::Method, name, Scope::Production)?;
    if files.is_empty() {
        files = shop.snapshot.files_with(Index::Method, name, Scope::Development)?;
    }
    if files.is_empty() {
        return Err(classes::unknown_method_anywhere(shop, name)?);
    }
    let mut definitions = Vec::new();
    for file in files {
        let symbols = file.facts(&SYMBOLS)?;
        for owner in &symbols.types {
            let method = owner.method(name);
            definitions.extend(method.map(|it| Definition::new(Some(&owner.name), it, &file.path)));
        }
        let functions = symbols.functions.iter().filter(|it| it.name.eq_ignore_ascii_case(name));
        definitions.extend(functions.map(|it| Definition::new(None, it, &file.path)));
    }
    Ok(definitions)
}

impl Definition {
    fn new(class: Option<&str>, method: &Method, file: &str) -> Self {
        Self {
            class: class.map(str::to_owned),
            method: method.name.clone(),
            signature: classes::signature(method),
            summary: method.summary.clone(),
            deprecated: method.modifiers.has(Modifiers::DEPRECATED),
            magic: false,
            place: Place::new(file, method.lines.start),
            lines: method.lines,
        }
    }
}
