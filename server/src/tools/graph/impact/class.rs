//! What depends on one class.

use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::records::layout::{TEMPLATE_USES, TemplateUse};
use magesnap_format::records::php::{Modifiers, short_name};
use magesnap_format::records::place::Place;
use magesnap_lookup::design::{ViewId, ViewKind};
use magesnap_lookup::di::Di;
use magesnap_lookup::types::Class;
use rayon::prelude::*;

use super::found::Found;
use super::{calls, find_test};
use crate::answer::{Group, Reference, clip};
use magesnap_analysis::di::{self, Injector};
use magesnap_analysis::graph::methods;
use magesnap_analysis::uses::xml;
use magesnap_analysis::{Result, Shop};

const SUBTYPES: Group = Group::new(1, "subtype", "Subtypes");
const PLUGINS: Group = Group::new(2, "plugin", "Plugins");
const INJECTORS: Group = Group::new(3, "injector", "Injected into");
const XML: Group = Group::new(5, "xml", "Named in XML");
const TEMPLATES: Group = Group::new(6, "template", "Templates that it draws");
const TESTS: Group = Group::new(7, "test", "Tests");

pub fn impact(shop: &Shop<'_>, class: &Class) -> Result<Found> {
    let (by_calls, by_name) = rayon::join(|| calls::impact(shop, class), || by_name(shop, class));
    let (by_calls, mut found) = (by_calls?, by_name?);
    found.references.extend(by_calls.references);
    found.notes.extend(by_calls.notes);
    Ok(found)
}

/// PHP cannot name a virtual type, so only XML depends on one. `basis` is a sentence on its base.
pub fn impact_of_virtual_type(shop: &Shop<'_>, name: &str, basis: &str) -> Result<Found> {
    let mut found = Found::default();
    found.notes.push(format!("It is a virtual type. {basis}; ask about that for the calls."));
    found.add(XML, xml::naming_class(shop, name)?.iter().map(Reference::from));
    found.add(TEMPLATES, templates(shop, name)?);
    Ok(found)
}

fn by_name(shop: &Shop<'_>, class: &Class) -> Result<Found> {
    let (name, mut found) = (&class.name, Found::default());
    if class.modifiers.has(Modifiers::API) {
        found.notes.push("It is marked @api, so code outside this shop may rely on it.".to_owned());
    }
    found.add(SUBTYPES, subtypes(shop, name)?);
    found.add(PLUGINS, plugins(shop, name)?);
    found.add(INJECTORS, injectors(shop, name)?);
    found.add(XML, xml::naming_class(shop, name)?.iter().map(Reference::from));
    found.add(TEMPLATES, templates(shop, name)?);
    let tests = find_test::find(shop, name, None)?.into_iter().filter(|test| test.exercises);
    found.add(TESTS, tests.map(|test| test.reference()));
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
    let di = Di::new(shop.snapshot, &shop.types);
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

/// What layout has it draw as a block, or hands it to as a view model.
fn templates(shop: &Shop<'_>, class: &str) -> Result<Vec<Reference>> {
    let mut found = Vec::new();
    for (path, used) in &shop.cached(|| AllTemplateUses::of(shop))?.0 {
        let is_model = used.view_models.iter().any(|(_, model)| model == class);
        if is_model || used.classes.iter().any(|it| it == class) {
            let (module, path) = (used.module.clone(), path.clone());
            let id = ViewId { kind: ViewKind::Template, module, path };
            let role = if is_model { "view model of the block" } else { "block" };
            let usage = format!("{id}, as {role} {} in {}", used.block, used.handle);
            found.push(Reference::located(shop, &used.place, None, usage)?);
        }
    }
    Ok(found)
}

/// Each with the path of its template.
struct AllTemplateUses(Vec<(String, TemplateUse)>);

impl AllTemplateUses {
    fn of(shop: &Shop<'_>) -> Result<Self> {
        let mut all = Vec::new();
        for path in shop.snapshot.keys(&TEMPLATE_USES)? {
            let uses = shop.snapshot.get(&TEMPLATE_USES, path)?.into_iter().flatten();
            all.extend(uses.map(|used| (path.to_owned(), used)));
        }
        Ok(Self(all))
    }
}
