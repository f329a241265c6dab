//! What depends on one class.

use std::sync::Arc;

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::design::{ViewId, ViewKind};
use magesnap_format::di::Di;
use magesnap_format::records::file::Area;
use magesnap_format::records::layout::{TEMPLATE_USES, TemplateUse};
use magesnap_format::records::php::{Modifiers, short_name};
use magesnap_format::records::place::Place;
use magesnap_format::types::Class;
use rayon::prelude::*;

use super::find_test;
use super::impact_analysis::Found;
use crate::answer::{clip, counted};
use crate::graph::callers::{self, Match, Site};
use crate::graph::{methods, reach};
use crate::references::Group;
use crate::references::{Reference, xml};
use crate::tools::wiring::di::dependents::{self, Request};
use crate::{Result, Shop};

/// The files that are read for calls. The methods that the fewest files call come first.
const MAX_FILES: usize = 300;

const ENTRY_POINTS: Group =
    Group::new(0, "entry_point", "Entry points that reach it, the nearest first");
const SUBTYPES: Group = Group::new(1, "subtype", "Subtypes");
const PLUGINS: Group = Group::new(2, "plugin", "Plugins");
const INJECTORS: Group = Group::new(3, "injector", "Injected into");
const CALLERS: Group = Group::new(4, "caller", "Called from");
const XML: Group = Group::new(5, "xml", "Named in XML");
const TEMPLATES: Group = Group::new(6, "template", "Templates that it draws");
const TESTS: Group = Group::new(7, "test", "Tests");

pub fn impact(shop: &Shop<'_>, name: &str) -> Result<Found> {
    let mut found = Found::default();
    let Some(class) = shop.types.class(name)? else { return Ok(found) };
    if class.modifiers.has(Modifiers::API) {
        found.notes.push("It is marked @api, so code outside this shop may rely on it.".to_owned());
    }
    for subtype in shop.types.subtypes(name)? {
        let Some(entry) = shop.types.entry(&subtype.name)? else { continue };
        let usage = if subtype.through.is_none() { "directly" } else { "through another" };
        found.add(
            SUBTYPES,
            [at(shop, &Place::new(entry.file, entry.line), Some(entry.name), usage)?],
        );
    }
    found.add(PLUGINS, plugins(shop, name)?);
    found.add(INJECTORS, injectors(shop, name)?);

    let sites = calls(shop, &class, &mut found.notes)?;
    let reach = reach::entry_points(shop, name, &sites)?;
    if reach.unvisited > 0 {
        let methods = counted(reach.unvisited, "calling method");
        found.notes.push(format!("The search for entry points did not go above {methods}."));
    }
    for reach::Reached { entry, calls } in reach.entry_points {
        let distance = if calls == 0 {
            "its own".to_owned()
        } else {
            format!("{} away", counted(calls as usize, "call"))
        };
        found.add(
            ENTRY_POINTS,
            [at(shop, &entry.place, None, format!("{}, {distance}", methods::describe(&entry)))?],
        );
    }
    for (_, sites) in &sites
        .into_iter()
        .filter(|it| it.place.file != class.file)
        .chunk_by(|it| (it.place.file.clone(), it.method.clone()))
    {
        let sites = sites.collect_vec();
        let Site { class, method, place, .. } = &sites[0];
        let symbol = class.as_ref().map(|class| format!("{class}::{method}"));
        found.add(
            CALLERS,
            [at(shop, place, symbol, sites.iter().map(|it| &it.called).unique().join(", "))?],
        );
    }
    found.add(XML, xml::naming_class(shop, name)?.iter().map(xml::XmlUse::reference));
    found.add(TEMPLATES, templates(shop, name)?);
    let tests = find_test::find(shop, name, None)?.into_iter().filter(|test| test.exercises);
    found.add(TESTS, tests.map(|test| test.reference()));
    Ok(found)
}

pub(super) fn at(
    shop: &Shop<'_>,
    place: &Place,
    symbol: Option<String>,
    usage: impl Into<String>,
) -> Result<Reference> {
    let module = shop.snapshot.file(&place.file)?.and_then(|file| file.class.component.clone());
    Ok(Reference { symbol, module, ..Reference::at(place, usage.into()) })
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
        at(shop, &plugin.place, Some(plugin.class), format!("{}{area}", clip(&hooks, 120)))
    });
    references.collect()
}

/// The constructors that ask for it, under any name. What `di.xml` injects is among the XML.
fn injectors(shop: &Shop<'_>, class: &str) -> Result<Vec<Reference>> {
    let names = methods::names_of(shop, class)?;
    let requests =
        dependents::requests(shop, &names.iter().map(String::as_str).collect_vec(), None)?;
    let hints = requests.into_iter().filter(|it| matches!(it, Request::Hint { .. })).collect_vec();
    let references = hints.into_par_iter().map(|request| {
        let found = request.into_dependent(shop, Area::Global)?;
        at(
            shop,
            &found.place,
            Some(found.class),
            format!("{} ${}", short_name(&found.asks_for), found.argument),
        )
    });
    references.collect()
}

/// The resolved calls of the methods that the class itself declares.
fn calls(shop: &Shop<'_>, class: &Class, notes: &mut Vec<String>) -> Result<Vec<Site>> {
    let naming = reach::files_naming(shop, &class.name)?;
    let open = class
        .methods
        .iter()
        .filter(|it| !it.modifiers.has(Modifiers::PRIVATE) && !it.name.starts_with("__"));
    let candidates = open.map(|method| {
        Ok((&method.name, reach::likely_callers(shop, &naming, &class.name, &method.name)?))
    });
    let mut candidates = candidates.collect::<Result<Vec<_>>>()?;
    candidates.sort_by_key(|(_, (files, _))| files.len());

    let (mut files, mut seen, mut partial) = (Vec::new(), HashSet::default(), Vec::new());
    for (method, (calling, is_common)) in &candidates {
        let new =
            calling.iter().copied().filter(|file| !seen.contains(&file.file.path)).collect_vec();
        let room = MAX_FILES - files.len();
        partial.extend((*is_common || new.len() > room).then_some(method.as_str()));
        for file in new.into_iter().take(room) {
            seen.insert(&file.file.path);
            files.push(file);
        }
    }
    if !partial.is_empty() {
        notes.push(format!(
            "The callers of {} with common names were sought only in some files; find_callers gives all of one: {}",
            counted(partial.len(), "method"),
            clip(&partial.iter().rev().join(", "), 160)
        ));
    }
    files.sort_by_key(|file| (!file.class.own, &file.file.path));
    let wanted: HashSet<_> = candidates.iter().map(|(name, _)| name.to_ascii_lowercase()).collect();
    let mut sites = callers::in_files(shop, &files, Some(&class.name), |name| {
        wanted.contains(&name.to_ascii_lowercase())
    })?;
    sites.retain(|site| site.certainty <= Match::Override);
    Ok(sites)
}

/// What layout has it draw as a block, or hands it to as a view model.
fn templates(shop: &Shop<'_>, class: &str) -> Result<Vec<Reference>> {
    let mut found = Vec::new();
    for (path, uses) in
        shop.snapshot.keys(&TEMPLATE_USES)?.into_iter().zip(&*all_template_uses(shop)?)
    {
        for used in uses {
            let is_model = used.view_models.iter().any(|(_, model)| model == class);
            if is_model || used.classes.iter().any(|it| it == class) {
                let id = ViewId {
                    kind: ViewKind::Template,
                    module: used.module.clone(),
                    path: path.to_owned(),
                };
                let role = if is_model { "view model of the block" } else { "block" };
                found.push(at(
                    shop,
                    &used.place,
                    None,
                    format!("{id}, as {role} {} in {}", used.block, used.handle),
                )?);
            }
        }
    }
    Ok(found)
}

fn all_template_uses(shop: &Shop<'_>) -> Result<Arc<Vec<Vec<TemplateUse>>>> {
    shop.cached(|| Ok(shop.snapshot.scan(&TEMPLATE_USES, "")?))
}
