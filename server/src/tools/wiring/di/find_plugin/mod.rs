//! `find_plugin`: the plugins of a class in the order of a call, or plugins across classes.

mod text;

use magesnap_analysis::composer_patches;
use magesnap_analysis::di::{
    AskedType, ChainCall, Chains, DOUBT_RULES, PluginDeclaration, as_plugin, explain_obstacle,
    on_subtypes, warnings,
};
use magesnap_analysis::{Result, Shop, classes, di, near};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_lookup::di::Obstacle;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::generated_note;
use crate::answer::{Page, Paging, clip, json};
use crate::tool::{InArea, Tool};
use crate::tools::wiring::makers::ByMaker;

pub fn tool() -> Tool {
    let description = "Plugins on a class or method in execution order, inherited ones too, and why others never run.";
    Tool::new("find_plugin", description, run).core().with_diagram()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A class, interface or virtual type, or `Class::method`. Without it, plugins of any class.
    pub target_class: Option<String>,
    /// Without it, all methods.
    pub target_method: Option<String>,
    #[serde(flatten)]
    pub by: ByMaker,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Plugins {
    OfClass(Box<OfClass>),
    OfAnyClass(OfAnyClass),
}

pub struct OfClass {
    page: Page<ChainCall>,
    asked: AskedType,
    method: Option<String>,
    ineffective: Vec<Ineffective>,
    areas: Vec<Elsewhere>,
    /// Plugins for the method that only some subtypes have.
    on_subtypes: Vec<PluginDeclaration>,
    /// Where the class is a plugin itself.
    is_plugin: Vec<PluginDeclaration>,
    warnings: Vec<Finding>,
    notes: Vec<String>,
    /// The results before paging.
    all: Vec<ChainCall>,
    /// The file that declares the method, for the note on its patches.
    defined_in: Option<String>,
}

json::answers! {
    OfClass { ..page, ..asked, method, ineffective as "losers", areas, on_subtypes, is_plugin, warnings, notes }
}

struct Elsewhere {
    areas: Vec<Area>,
    chains: Chains,
}

pub struct OfAnyClass {
    page: Page<PluginDeclaration>,
    method: Option<String>,
    near: Vec<String>,
    warnings: Vec<Finding>,
    filter: String,
}

json::answers! {
    OfAnyClass { ..page, method, near, warnings }
}

json::objects! { Elsewhere { areas, ..chains } }

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Plugins> {
    let (class, method) = args.target();
    Ok(match class {
        Some(class) if !args.by.is_given() => {
            Plugins::OfClass(Box::new(of_class(shop, class, method, &args)?))
        }
        _ => Plugins::OfAnyClass(of_any_class(shop, class, method, &args)?),
    })
}

impl Plugins {
    /// The plugin methods that run in any area, or nothing if there is not a word to say of any.
    pub fn calls(&self) -> Option<Vec<&ChainCall>> {
        let Self::OfClass(it) = self else { return None };
        let calls =
            Vec::from_iter(it.all.iter().chain(it.areas.iter().flat_map(|it| &it.chains.calls)));
        (!calls.is_empty() || !it.ineffective.is_empty()).then_some(calls)
    }
}

impl Args {
    /// The class and the method. Either argument may give both, as `Class::method`.
    fn target(&self) -> (Option<&str>, Option<&str>) {
        let (class, its_method) = match self.target_class.as_deref().map(classes::split_method) {
            Some((Some(class), method)) if method != "class" => (Some(class), Some(method)),
            _ => (self.target_class.as_deref(), None),
        };
        let (its_class, method) = self.target_method.as_deref().map(classes::split_method).unzip();
        (class.or(its_class.flatten()), method.or(its_method))
    }
}

fn of_class(shop: &Shop<'_>, given: &str, method: Option<&str>, args: &Args) -> Result<OfClass> {
    let asked = AskedType::resolve(shop, given, args.area.area)?;
    asked.require_inheritance(shop)?;
    let AskedType { ref name, area, ref built, given_area } = asked;
    let chains_in = |area| Chains::new(shop, name, method, area);
    let mut here = chains_in(area)?;
    let mut areas = Vec::new();
    for (group, mut chains) in asked.elsewhere(shop, &here, chains_in)? {
        chains.add_ineffective(shop, name, method, group[0])?;
        areas.push(Elsewhere { areas: group, chains });
    }
    let is_unexplained = here.calls.is_empty() && here.ineffective.is_empty() && areas.is_empty();
    here.add_ineffective(shop, name, method, area)?;

    let mut notes = Vec::from_iter(generated_note(given, name));
    if let Some(method) = method.filter(|_| is_unexplained) {
        notes.extend(why_none(shop, &built.class, method)?);
    }
    let plugins = shop.di().plugins(&built.class, area)?;

    if built.is_final && !here.calls.is_empty() {
        notes.push(
            "The class is final, so PHP refuses its interceptor and none of this runs.".into(),
        );
    }
    let mut places = built.places();
    places.extend(plugins.iter().map(|plugin| &plugin.place));
    places.extend(plugins.iter().filter_map(|plugin| plugin.sorted_at.as_ref()));
    let may_be_patched = method.filter(|_| composer_patches::has_files(shop));
    let member =
        may_be_patched.map(|it| shop.types.method(&built.class, it)).transpose()?.flatten();
    Ok(OfClass {
        defined_in: member.map(|it| it.owner.file.clone()),
        page: args.paging.page(here.calls.clone(), 200),
        warnings: warnings(shop, given_area, DOUBT_RULES, &places)?,
        on_subtypes: on_subtypes(shop, &built.class, method, given_area)?,
        is_plugin: as_plugin(shop, name)?,
        method: method.map(|method| clip(method, 200).into_owned()),
        ineffective: here.ineffective,
        all: here.calls,
        asked,
        areas,
        notes,
    })
}

/// What stands in the way of a plugin for a method that has none.
fn why_none(shop: &Shop<'_>, class: &str, method: &str) -> Result<Option<String>> {
    Ok(match shop.di().intercepted_name(class, method)? {
        Ok(_) => None,
        Err(Obstacle::Missing) => {
            let methods = shop.types.methods(class)?;
            let near = near::matches(method, methods.iter().map(|method| &method.name));
            let hint = if near.is_empty() { "" } else { " Similar: " };
            Some(format!("The class has no such method.{hint}{}", near.join(", ")))
        }
        Err(obstacle) => {
            let place = shop.types.method(class, method)?.map(|method| method.place());
            Some(format!("None could run: {}.", explain_obstacle(obstacle, place.as_ref())))
        }
    })
}

/// A chain with gaps would mislead, so a filter gives the plugins of a `class` as a list too.
fn of_any_class(
    shop: &Shop<'_>,
    class: Option<&str>,
    method: Option<&str>,
    args: &Args,
) -> Result<OfAnyClass> {
    let mut plugins = di::declared_plugins(shop, method, args.area.area)?;
    let near = match method.filter(|_| plugins.is_empty()) {
        Some(method) => near::matches(method, di::intercepted_methods(shop)?),
        None => Vec::new(),
    };
    if let Some(class) = class {
        let asked = AskedType::resolve(shop, class, args.area.area)?;
        let targets = di::with_ancestors(shop, &asked.built.class)?;
        plugins.retain(|plugin| targets.contains(&plugin.target));
    }
    args.by.makers(shop)?.retain(shop, &mut plugins, |plugin| &plugin.place)?;
    Ok(OfAnyClass {
        filter: args.by.words(),
        page: args.paging.page(plugins, 40),
        method: method.map(|method| clip(method, 200).into_owned()),
        warnings: warnings(shop, args.area.area, &[], &[])?,
        near,
    })
}
