//! `overview`: what in the shop is not stock, or one theme with its overrides.

mod theme;

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_analysis::overview::{Customisation, Kind, ModuleSummary, Overview, ThemeSummary};
use magesnap_analysis::owners::Owner;
use magesnap_analysis::patch::Risk;
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::php::short_name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::theme::Theme;
use super::makers::ByMaker;
use crate::answer::json::{self, ToJson};
use crate::answer::{Answer, Page, Paging, Text, abridged, area_tag, counted, labelled};
use crate::tool::Tool;

const LISTED_CHANGES: usize = 12;
const LISTED_MODULES: usize = 25;
const LISTED_OFF: usize = 5;

pub fn tool() -> Tool {
    let description = "Start here: the release, themes, own and third-party modules, and what they change in the core, riskiest first. With `theme`, its overrides.";
    Tool::new("overview", description, run)
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// Describes this theme instead: its overrides, and how far each has drifted from its original.
    theme: Option<String>,
    #[serde(flatten)]
    by: ByMaker,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Described {
    Shop(WholeShop),
    Theme(Theme),
}

struct WholeShop {
    page: Page<Customisation>,
    release: Option<String>,
    themes: Vec<ThemeSummary>,
    modules: Vec<ModuleSummary>,
    stock_modules: usize,
    stock_off: Vec<String>,
    /// How many changes there are of each risk and of each kind, the gravest first.
    risks: Vec<(Risk, usize)>,
    kinds: BTreeMap<Kind, usize>,
    by: ByMaker,
}

json::answers! { WholeShop { ..page, release, themes, modules, stock_modules, stock_off } }

json::objects! {
    ThemeSummary { name, area, owner, ancestors, is_default, overrides, ..place }
    ModuleSummary { name, owner, enabled, version, changes, risk, ..place }
    Customisation { kind, risk, reason, target, by, module, owner, area, ..place }
}

impl ToJson for Kind {
    fn to_json(&self) -> serde_json::Value {
        self.as_str().into()
    }
}

fn run(shop: &Shop<'_>, Args { theme, by, paging }: Args) -> Result<Described> {
    let makers = by.makers(shop)?;
    if let Some(name) = theme {
        return Ok(Described::Theme(Theme::new(shop, &name, &makers, paging)?));
    }
    let Overview { release, themes, modules, stock_modules, stock_off, changes } =
        Overview::new(shop, &makers)?;
    Ok(Described::Shop(WholeShop {
        risks: changes.chunk_by(|a, b| a.risk == b.risk).map(|it| (it[0].risk, it.len())).collect(),
        kinds: changes.iter().map(|it| it.kind).counts().into_iter().collect(),
        page: paging.page(changes, LISTED_CHANGES),
        release,
        themes,
        modules,
        stock_modules,
        stock_off,
        by,
    }))
}

impl Answer for Described {
    fn render(&self, out: &mut Text) {
        match self {
            Self::Shop(shop) => shop.write(out),
            Self::Theme(theme) => theme.write(out),
        }
    }
}

impl WholeShop {
    fn write(&self, out: &mut Text) {
        if self.page.offset == 0 {
            self.write_components(out);
        }
        let by = self.by.words();
        if self.page.total == 0 {
            return out.line(format_args!("Nothing{by} changes the code of another vendor."));
        }
        let risks = self.risks.iter().map(|(risk, count)| format!("{count} {}", risk.as_str()));
        let kinds = self.kinds.iter().map(|(kind, count)| counted(*count, kind.as_str()));
        out.heading(format_args!(
            "{}{by} to the code of other vendors ({}). Risk: {}.",
            counted(self.page.total, "change"),
            kinds.format(", "),
            risks.format(", "),
        ));
        out.page(&self.page, |out, it| {
            let (risk, kind, area) = (it.risk.as_str(), it.kind.as_str(), area_tag(it.area));
            let Customisation { target, by, reason, .. } = it;
            let actor =
                if by.is_empty() { String::new() } else { format!(" {} on", short_name(by)) };
            out.fact(format_args!("{risk}: {kind}{actor} {target}{area} {reason}"), &it.place);
        });
    }

    fn write_components(&self, out: &mut Text) {
        if !self.by.is_given() {
            let off = (!self.stock_off.is_empty()).then(|| abridged(&self.stock_off, LISTED_OFF));
            out.line(format_args!(
                "Magento {}, with {}{}.",
                self.release.as_deref().unwrap_or("of an unknown release"),
                counted(self.stock_modules, "stock module"),
                labelled("; off: ", off.as_deref())
            ));
        }
        for theme in &self.themes {
            let lineage = std::iter::once(&theme.name).chain(&theme.ancestors).format(" < ");
            let default = if theme.is_default { " default" } else { "" };
            let overrides = (theme.overrides > 0).then(|| counted(theme.overrides, "override"));
            out.line(format_args!(
                "Theme {lineage} ({}{default}, {}){}",
                theme.area,
                owner_word(theme.owner),
                labelled(": ", overrides.as_deref())
            ));
        }
        for modules in self.modules.chunk_by(|a, b| a.owner == b.owner) {
            let noun = format!("{} module", owner_word(modules[0].owner));
            let listed = abridged(modules.iter().map(module_words), LISTED_MODULES);
            out.line(format_args!("{} (changes): {listed}", counted(modules.len(), &noun)));
        }
    }
}

fn module_words(module: &ModuleSummary) -> String {
    let name = module.name.clone() + &labelled(" ", module.version.as_deref());
    match module.changes {
        _ if !module.enabled => format!("{name} (off)"),
        0 => name,
        changes if module.risk == Some(Risk::High) => format!("{name} ({changes}, high risk)"),
        changes => format!("{name} ({changes})"),
    }
}

fn owner_word(owner: Owner) -> String {
    owner.as_str().replace('_', "-")
}
