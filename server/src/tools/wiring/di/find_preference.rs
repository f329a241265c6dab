//! `find_preference`: the class that Magento builds when asked for a name.

use magesnap_analysis::di::{
    Alias, AreaOutcome, AskedType, DOUBT_RULES, DiDeclaration, aliases_of, warnings,
};
use magesnap_analysis::query::Query;
use magesnap_analysis::{Result, Shop, di};
use magesnap_format::records::di::MentionKind;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::Deserialize;

use super::generated_note;
use crate::answer::json::ToJson;
use crate::answer::{Answer, Page, Paging, Render, Text, area_tag, counted, json};
use crate::tool::{InArea, Tool};
use crate::tools::wiring::makers::{ByMaker, OneOrList};

const LISTED_ALIASES: usize = 10;

pub fn tool() -> Tool {
    let description =
        "The class that Magento builds for a name, the chain to it and the overridden preferences.";
    Tool::new("find_preference", description, one_or_list).core()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// An interface, class or virtual type. Without it, or with a filter, preferences are listed.
    interface_name: Option<String>,
    #[serde(flatten)]
    by: ByMaker,
    #[serde(flatten)]
    area: InArea,
    #[serde(flatten)]
    paging: Paging,
}

struct Preference {
    page: Page<Winner>,
    asked: AskedType,
    ineffective: Vec<Ineffective>,
    areas: Vec<AreaOutcome>,
    /// The names whose preference it is.
    preferred_for: Vec<Alias>,
    /// How many types are below one that cannot be built.
    subtypes: Option<usize>,
    warnings: Vec<Finding>,
    note: Option<String>,
}

json::answers! {
    Preference { ..page, ..asked, ineffective as "losers", areas, preferred_for, subtypes, warnings, note }
}

struct Winner {
    type_name: String,
    class: String,
    /// The declaration for the name itself.
    place: Place,
}

json::objects! { Winner { type_name as "type", class, ..place } }

struct Listed(DiDeclaration);

impl ToJson for Listed {
    fn to_json(&self) -> serde_json::Value {
        self.0.to_json()
    }
}

impl Render for Listed {
    fn write(&self, out: &mut Text) {
        let DiDeclaration { name, value, area, place, .. } = &self.0;
        out.fact(format_args!("{name}{} -> {value}", area_tag(*area)), place);
    }
}

fn one_or_list(shop: &Shop<'_>, args: Args) -> Result<OneOrList<Preference, Listed>> {
    Ok(match args.interface_name.as_deref() {
        Some(name) if !args.by.is_given() => OneOrList::One(Box::new(run(shop, name, &args)?)),
        words => {
            let all = di::preferences(shop, &Query::new(words.unwrap_or(""), args.area.area))?;
            let all = all.into_iter().map(Listed).collect();
            OneOrList::List(args.by.list(shop, "preference", all, |it| &it.0.place, args.paging)?)
        }
    })
}

fn run(shop: &Shop<'_>, given: &str, args: &Args) -> Result<Preference> {
    let asked = AskedType::resolve(shop, given, args.area.area)?;
    let AskedType { ref name, ref built, given_area, .. } = asked;
    let first_step = built.steps.first().filter(|_| !built.is_cyclic && built.class != *name);
    let winner = first_step.map(|step| Winner {
        type_name: built.type_name.clone(),
        class: built.class.clone(),
        place: step.place.clone(),
    });
    let mut preferred_for = aliases_of(shop, name, given_area)?;
    preferred_for.retain(|alias| alias.kind == MentionKind::Preference);
    let is_dead_end = built.failure.is_some() && built.steps.is_empty();
    Ok(Preference {
        page: args.paging.page(winner, 1),
        ineffective: built.ineffective.clone(),
        areas: asked.built_elsewhere(shop)?,
        subtypes: is_dead_end.then(|| shop.types.subtypes(name)).transpose()?.map(|it| it.len()),
        warnings: warnings(shop, given_area, DOUBT_RULES, &built.places())?,
        note: generated_note(given, name),
        asked,
        preferred_for,
    })
}

impl Answer for Preference {
    fn render(&self, out: &mut Text) {
        out.warnings(&self.warnings);
        out.lines(&self.note);
        self.asked.write(out);
        out.ineffective(&self.ineffective);
        self.areas.iter().for_each(|other| other.write(out));
        out.short_section(
            "It is the preference for:",
            &self.preferred_for,
            LISTED_ALIASES,
            |out, it| it.write(out),
        );
        if let Some(count @ 1..) = self.subtypes {
            out.line(format_args!("find_implementors lists its {}.", counted(count, "subtype")));
        }
    }
}
