//! What in a shop is not stock, and what that changes in the code of others.

mod classes;
mod declarations;
mod patches;
mod survey;

use itertools::Itertools;
use magesnap_format::records::component::Component;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use magesnap_lookup::design::Design;

use self::survey::Survey;
pub use self::survey::{Customisation, Kind};
use crate::owners::{Makers, Owner};
use crate::patch::Risk;
use crate::{Result, Shop, themes};

pub struct Overview {
    pub release: Option<String>,
    /// Those that are not stock, and each area's default.
    pub themes: Vec<ThemeSummary>,
    /// Those that are not stock: the shop's own first, and among equals the riskiest.
    pub modules: Vec<ModuleSummary>,
    pub stock_modules: usize,
    pub stock_off: Vec<String>,
    /// The riskiest first.
    pub changes: Vec<Customisation>,
}

pub struct ThemeSummary {
    pub name: String,
    pub area: Area,
    pub owner: Owner,
    pub ancestors: Vec<String>,
    /// Whether questions that name no theme are answered for it.
    pub is_default: bool,
    /// How many of its files take the place of another's. A stock theme's are not counted.
    pub overrides: usize,
    pub place: Place,
}

pub struct ModuleSummary {
    pub name: String,
    pub owner: Owner,
    pub enabled: bool,
    pub version: Option<String>,
    /// How many of the overview's changes it makes, and the gravest risk among them.
    pub changes: usize,
    pub risk: Option<Risk>,
    pub place: Place,
}

impl Overview {
    pub fn new(shop: &Shop<'_>, makers: &Makers) -> Result<Self> {
        let defaults = themes::choices(shop, None, None)?.into_iter().map(|it| it.design);
        let defaults = defaults.collect_vec();
        let mut survey = Survey::new(shop, makers)?;
        patches::add(&mut survey)?;
        classes::preferences(&mut survey)?;
        classes::plugins(&mut survey)?;
        classes::arguments(&mut survey)?;
        declarations::observers(&mut survey)?;
        declarations::columns(&mut survey)?;
        defaults.iter().try_for_each(|design| declarations::scripts(&mut survey, design))?;
        let changes = survey.ranked();

        let modules = shop.snapshot.components()?.modules();
        let (stock, others): (Vec<_>, Vec<_>) =
            modules.partition(|module| Owner::of(module) == Owner::Stock);
        Ok(Self {
            release: shop.snapshot.manifest().magento_version.clone(),
            themes: summarise_themes(shop, makers, &defaults)?,
            modules: summarise_modules(others.into_iter().filter(|it| makers.has(it)), &changes),
            stock_modules: stock.len(),
            stock_off: stock.iter().filter(|it| !it.enabled).map(|it| it.name.clone()).collect(),
            changes,
        })
    }
}

fn summarise_themes(
    shop: &Shop<'_>,
    makers: &Makers,
    defaults: &[Design<'_>],
) -> Result<Vec<ThemeSummary>> {
    let mut summaries = Vec::new();
    for design in Design::all(shop.snapshot)? {
        let Some(theme) = design.theme() else { continue };
        let component = shop.snapshot.components()?.named(&theme.full_name());
        let Some(component) = component.filter(|it| makers.has(it)) else { continue };
        let owner = Owner::of(component);
        let is_default = defaults.iter().any(|it| it.theme() == Some(theme));
        if owner != Owner::Stock || is_default {
            summaries.push(ThemeSummary {
                name: theme.name.clone(),
                area: theme.area,
                owner,
                ancestors: theme.ancestors.clone(),
                is_default,
                overrides: if owner == Owner::Stock { 0 } else { themes::copies(&design)?.len() },
                place: component.registered_at.clone(),
            });
        }
    }
    summaries.sort_by_key(|it| (it.area, !it.is_default, it.owner));
    Ok(summaries)
}

fn summarise_modules<'a>(
    modules: impl Iterator<Item = &'a Component>,
    changes: &[Customisation],
) -> Vec<ModuleSummary> {
    let risks = changes.iter().map(|it| (&it.module, it.risk)).into_group_map();
    let summary = |module: &Component| {
        let risks = risks.get(&module.name).map_or(&[][..], Vec::as_slice);
        ModuleSummary {
            name: module.name.clone(),
            owner: Owner::of(module),
            enabled: module.enabled,
            version: module.version.clone(),
            changes: risks.len(),
            risk: risks.iter().max().copied(),
            place: module.registered_at.clone(),
        }
    };
    let rank = |it: &ModuleSummary| (it.owner, std::cmp::Reverse((it.risk, it.changes)));
    modules.map(summary).sorted_by_key(rank).collect()
}
