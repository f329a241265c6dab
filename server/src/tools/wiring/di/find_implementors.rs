//! `find_implementors`: every type that is an `instanceof` another.

use foldhash::HashSet;
use magesnap_format::records::component::Component;
use magesnap_format::records::di::UNLOADABLE;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::php::{Modifiers, TypeKind, short_name};
use magesnap_format::records::place::Place;
use magesnap_lookup::builtin::Builtin;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::asked::Asked;
use super::outcome::AreaOutcome;
use super::warnings::warnings;
use crate::answer::{Answer, Page, Paging, Text, counted, in_area};
use crate::tool::{InArea, Tool};
use magesnap_analysis::{Result, Shop};

const LISTED_LOSERS: usize = 10;

pub fn tool() -> Tool {
    let description = "Every class and interface below a type, transitively. The one that is built: find_preference.";
    Tool::new("find_implementors", description, run)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// An interface, class or trait, PHP's own too.
    interface_name: String,
    #[serde(flatten)]
    area: InArea,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Implementors {
    #[serde(flatten)]
    page: Page<Implementor>,
    #[serde(flatten)]
    asked: Asked,
    areas: Vec<AreaOutcome>,
    /// Subtypes in modules that are off, outside any component, or that PHP cannot load.
    losers: Vec<Loser>,
    warnings: Vec<Finding>,
}

#[derive(Serialize)]
struct Implementor {
    class: String,
    kind: &'static str,
    /// The types between it and the one that was asked for, the nearest to it first.
    through: Vec<String>,
    #[serde(flatten)]
    place: Place,
    #[serde(skip)]
    is_own: bool,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Implementors> {
    let asked = Asked::resolve(shop, &args.interface_name, args.area)?;

    let by_folder = shop.snapshot.components()?.by_folder();
    let (mut found, mut losers) = (Vec::new(), Vec::new());
    for (class, through) in subtypes(shop, &asked.name)? {
        let Some(entry) = shop.types.entry(&class)? else { continue };
        let component = by_folder.holding(&entry.file);
        let place = Place::new(entry.file, entry.line);
        if let Some(reason) = why_absent(shop, &class, component)? {
            losers.push(Loser::new(class, reason, place));
            continue;
        }
        let is_abstract = entry.kind == TypeKind::Class && entry.modifiers.has(Modifiers::ABSTRACT);
        let kind = if is_abstract { "abstract class" } else { entry.kind.as_str() };
        let is_own = component.is_some_and(|component| component.own);
        found.push(Implementor { class, kind, through, place, is_own });
    }
    found.sort_by_key(|implementor| !implementor.is_own);
    Ok(Implementors {
        page: args.paging.page(found, 60),
        areas: asked.built_elsewhere(shop)?,
        warnings: warnings(shop, asked.given_area, &[], &[])?,
        asked,
        losers,
    })
}

/// Each subtype with the types between, which may be PHP's own.
fn subtypes(shop: &Shop<'_>, name: &str) -> Result<Vec<(String, Vec<String>)>> {
    let builtins = Builtin::named(name).map(Builtin::subtypes).unwrap_or_default();
    let (mut all, mut seen) = (Vec::new(), HashSet::default());
    for top in [name].into_iter().chain(builtins.iter().map(|builtin| builtin.name)) {
        let below = shop.types.subtypes(top)?;
        for subtype in below.iter().filter(|subtype| seen.insert(subtype.name.clone())) {
            let between = std::iter::successors(subtype.through, |&at| below[at].through);
            let between = between.map(|at| below[at].name.clone());
            let builtin = (top != name).then(|| top.to_owned());
            all.push((subtype.name.clone(), between.chain(builtin).collect()));
        }
    }
    Ok(all)
}

fn why_absent(shop: &Shop<'_>, class: &str, owner: Option<&Component>) -> Result<Option<String>> {
    Ok(match owner {
        None => Some("in no module or registered library".to_owned()),
        Some(module) if !module.enabled => Some(Loser::MODULE_OFF.to_owned()),
        Some(_) => {
            shop.snapshot.get(&UNLOADABLE, class)?.map(|it| format!("its ancestor {it} is missing"))
        }
    })
}

impl Answer for Implementors {
    fn render(&self, out: &mut Text) {
        let Asked { name, area, built, .. } = &self.asked;
        out.warnings(&self.warnings);
        match self.page.total {
            0 => out.line(format_args!("{name} has no subtype in the enabled code.")),
            total => out.line(format_args!("{name} has {}:", counted(total, "subtype"))),
        }
        out.within(out.room() * 3 / 4, |out| {
            out.page(&self.page, |out, it| {
                let kind = if it.kind == "class" { String::new() } else { format!("{} ", it.kind) };
                let path = it.through.iter().map(|name| short_name(name));
                let path: String = path.map(|name| format!(" < {name}")).collect();
                out.fact(format_args!("{kind}{}{path}", it.class), &it.place);
            });
        });
        if let Some(step) = built.steps.first().filter(|_| !built.is_cyclic) {
            out.fact(
                format_args!("Magento builds {} {}", built.class, in_area(*area)),
                &step.place,
            );
        }
        self.areas.iter().for_each(|other| other.write(out));
        out.short_section("Not counted:", &self.losers, LISTED_LOSERS, Text::loser);
    }
}
