//! `find_implementors`: every type that is an `instanceof` another.

use magesnap_analysis::di::{AreaOutcome, AskedType, Implementor, implementors, warnings};
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::php::short_name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Render, Text, counted, in_area, json};
use crate::tool::{InArea, Tool};

const LISTED_INEFFECTIVE: usize = 10;

pub fn tool() -> Tool {
    let description = "Every class and interface below a type, transitively. The one that is built: find_preference.";
    Tool::new("find_implementors", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// An interface, class or trait, PHP's own too.
    pub interface_name: String,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

pub struct Implementors {
    page: Page<Implementor>,
    asked: AskedType,
    areas: Vec<AreaOutcome>,
    /// Subtypes in modules that are off, outside any component, or that PHP cannot load.
    ineffective: Vec<Ineffective>,
    warnings: Vec<Finding>,
}

json::answers! {
    Implementors { ..page, ..asked, areas, ineffective as "losers", warnings }
}

json::objects! { Implementor { class, kind, through, ..place } }

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Implementors> {
    let asked = AskedType::resolve(shop, &args.interface_name, args.area.area)?;

    let (found, ineffective) = implementors(shop, &asked.name)?;
    Ok(Implementors {
        page: args.paging.page(found, 60),
        areas: asked.built_elsewhere(shop)?,
        warnings: warnings(shop, asked.given_area, &[], &[])?,
        asked,
        ineffective,
    })
}

impl Answer for Implementors {
    fn render(&self, out: &mut Text) {
        let AskedType { name, area, built, .. } = &self.asked;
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
        out.short_section("Not counted:", &self.ineffective, LISTED_INEFFECTIVE, Text::ignored);
    }
}
