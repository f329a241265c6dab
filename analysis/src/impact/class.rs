//! What depends on one class.

use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::records::php::{Modifiers, short_name};
use magesnap_format::records::place::Place;
use magesnap_format::records::spelling::NameRole;
use magesnap_lookup::types::Class;
use rayon::prelude::*;

use super::found::{Effect, Found};
use super::{calls, tested_by, views};
use crate::di::{self, Injector};
use crate::graph::methods;
use crate::references::{Occurrence, references_among};
use crate::uses::Reference;
use crate::uses::xml;
use crate::words::clip;
use crate::{ClassName, Result, Shop, Symbol};

pub fn impact(shop: &Shop<'_>, class: &Class) -> Result<Found> {
    let (by_calls, by_name) = rayon::join(|| calls::impact(shop, class), || by_name(shop, class));
    let (by_calls, mut found) = (by_calls?, by_name?);
    found.references.extend(by_calls.references);
    found.notes.extend(by_calls.notes);
    add_mentions(shop, &Symbol::Class(ClassName::new(&class.name)), &mut found)?;
    Ok(found)
}

/// PHP cannot name a virtual type, so only XML depends on one. `basis` is a sentence on its base.
pub fn impact_of_virtual_type(shop: &Shop<'_>, name: &str, basis: &str) -> Result<Found> {
    let mut found = Found::default();
    found.notes.push(format!("It is a virtual type. {basis}; ask about that for the calls."));
    found.add(Effect::Xml, xml::naming_class(shop, name)?.iter().map(Reference::from));
    views::add(shop, name, &mut found)?;
    add_mentions(shop, &Symbol::VirtualType(ClassName::new(name)), &mut found)?;
    Ok(found)
}

/// The shop runs no class of a test or a development package, so only names depend on one.
pub fn impact_of_development_class(shop: &Shop<'_>, name: &ClassName) -> Result<Option<Found>> {
    if !shop.snapshot.has_spans() || shop.with_tests().types.entry(name)?.is_none() {
        return Ok(None);
    }
    let mut found = Found::default();
    found.notes.push("It belongs to a test or a development package.".to_owned());
    add_mentions(shop, &Symbol::Class(name.clone()), &mut found)?;
    Ok(Some(found))
}

/// Each other file that names it in any way. Format 1 does not tell them.
fn add_mentions(shop: &Shop<'_>, symbol: &Symbol, found: &mut Found) -> Result<()> {
    if !shop.snapshot.has_spans() {
        return Ok(());
    }
    let listed = foldhash::HashSet::from_iter(found.references.iter().map(|it| &it.1.place.file));
    let all = references_among(shop, symbol, |file| !listed.contains(&file.path))?;
    for in_file in all.chunk_by(|a, b| a.file.path == b.file.path) {
        let is_own = |it: &Occurrence<'_>| it.is_declaration() && it.symbol == *symbol;
        if in_file.iter().any(is_own) {
            continue;
        }
        let first = in_file.iter().find(|it| it.role != NameRole::Import).unwrap_or(&in_file[0]);
        let mut usages = in_file
            .iter()
            .map(|it| match &it.symbol {
                Symbol::Class(made) if it.symbol != *symbol => {
                    format!("{} of {}", it.role, short_name(made))
                }
                _ if it.is_certain() => it.role.to_string(),
                _ => format!("{}, perhaps", it.role),
            })
            .unique();
        let effect =
            if first.file.class.development { Effect::TestMention } else { Effect::Mention };
        found.push(effect, Reference::new(first.file, first.line, None, usages.join(", ")));
    }
    Ok(())
}

fn by_name(shop: &Shop<'_>, class: &Class) -> Result<Found> {
    let (name, mut found) = (&class.name, Found::default());
    if class.modifiers.has(Modifiers::API) {
        found.notes.push("It is marked @api, so code outside this shop may rely on it.".to_owned());
    }
    found.add(Effect::Subtype, subtypes(shop, name)?);
    found.add(Effect::Plugin, plugins(shop, name)?);
    found.add(Effect::Injector, injectors(shop, name)?);
    found.add(Effect::Xml, xml::naming_class(shop, name)?.iter().map(Reference::from));
    views::add(shop, name, &mut found)?;
    let tests = tested_by::find(shop, name, None)?.into_iter().filter(|test| test.exercises);
    found.add(Effect::Test, tests.map(|test| test.reference()));
    Ok(found)
}

fn subtypes(shop: &Shop<'_>, name: &str) -> Result<Vec<Reference>> {
    let mut found = Vec::new();
    for subtype in shop.types.subtypes(name)? {
        let Some(entry) = shop.types.entry(&subtype.name)? else { continue };
        let usage = if subtype.through.is_none() { "directly" } else { "through another" };
        let place = Place::new(entry.file, entry.line);
        found.push(Reference::located(shop, &place, Some(entry.name), usage)?);
    }
    Ok(found)
}

fn plugins(shop: &Shop<'_>, name: &str) -> Result<Vec<Reference>> {
    let di = shop.di();
    let mut plugins = Vec::new();
    for &area in Area::ALL {
        let interception = di.interception(&di.built(name, area)?.class, area)?;
        plugins.extend(
            interception.chains.into_iter().flat_map(|(_, steps)| steps).map(|it| it.plugin),
        );
    }
    let plugins: Vec<_> = plugins.into_iter().unique().map(|id| di.plugin(id)).try_collect()?;
    let references = plugins.into_iter().unique_by(|it| it.place.clone()).map(|plugin| {
        let hooks =
            plugin.hooks.iter().map(|hook| format!("{} {}", hook.kind, hook.method)).join(", ");
        let area =
            if plugin.area == Area::Global { String::new() } else { format!(" ({})", plugin.area) };
        Reference::located(
            shop,
            &plugin.place,
            Some(plugin.class),
            format!("{}{area}", clip(&hooks, 120)),
        )
    });
    references.collect()
}

/// The constructors that ask for it, under any name. What `di.xml` injects is among the XML.
fn injectors(shop: &Shop<'_>, class: &str) -> Result<Vec<Reference>> {
    let names = methods::names_of(shop, class)?;
    let requests = di::injectors(shop, &names.iter().map(String::as_str).collect_vec(), None)?;
    let hints = requests.into_iter().filter(|it| matches!(it, Injector::Hint { .. })).collect_vec();
    let references = hints.into_par_iter().map(|request| {
        let found = request.into_dependent(shop, Area::Global)?;
        let usage = format!("{} ${}", short_name(&found.asks_for), found.argument);
        Reference::located(shop, &found.place, Some(found.class), usage)
    });
    references.collect()
}
