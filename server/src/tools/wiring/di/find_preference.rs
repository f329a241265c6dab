//! `find_preference`: the class that Magento builds when asked for a name.

use magesnap_format::records::di::MentionKind;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dependents::{Alias, aliases_of};
use super::outcome::{AreaOutcome, Outcome};
use super::{DOUBTS, names, warnings};
use crate::answer::{Answer, Page, Paging, Text, counted};
use crate::tool::{InArea, Tool};
use crate::tools::wiring::listing::{write_losers, write_warnings};
use crate::{Result, Shop};

const LISTED_ALIASES: usize = 10;

pub fn tool() -> Tool {
    let description =
        "The class that Magento builds for a name, the chain to it and the overridden preferences.";
    Tool::new("find_preference", description, run).core()
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// An interface, class or virtual type.
    pub interface_name: String,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Preference {
    #[serde(flatten)]
    page: Page<Winner>,
    name: String,
    area: Area,
    built: Outcome,
    losers: Vec<Loser>,
    areas: Vec<AreaOutcome>,
    /// The names whose preference it is.
    preferred_for: Vec<Alias>,
    /// How many types are below one that cannot be built.
    subtypes: Option<usize>,
    warnings: Vec<Finding>,
    note: Option<String>,
}

#[derive(Serialize)]
struct Winner {
    #[serde(rename = "type")]
    type_name: String,
    class: String,
    /// The declaration for the name itself.
    #[serde(flatten)]
    place: Place,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Preference> {
    let name = names::resolve(shop, &args.interface_name)?;
    let area = args.area.area.unwrap_or(Area::Global);
    let built = Outcome::of(shop, &name, area)?;
    let first_step = built.steps.first().filter(|_| !built.is_cyclic && built.class != name);
    let winner = first_step.map(|step| Winner {
        type_name: built.type_name.clone(),
        class: built.class.clone(),
        place: step.place.clone(),
    });
    let mut preferred_for = aliases_of(shop, &name, args.area.area)?;
    preferred_for.retain(|alias| alias.kind == MentionKind::Preference);
    let is_dead_end = built.failure.is_some() && built.steps.is_empty();
    Ok(Preference {
        page: args.paging.page(winner, 1),
        losers: built.losers.clone(),
        areas: AreaOutcome::all(shop, &name, area, &built)?,
        subtypes: is_dead_end.then(|| shop.types.subtypes(&name)).transpose()?.map(|it| it.len()),
        warnings: warnings(shop, args.area.area, DOUBTS, &built.places())?,
        note: names::generated_note(&args.interface_name, &name),
        name,
        area,
        built,
        preferred_for,
    })
}

impl Answer for Preference {
    fn render(&self, out: &mut Text) {
        write_warnings(&self.warnings, out);
        self.note.iter().for_each(|note| out.line(note));
        self.built.write(&self.name, self.area, out);
        write_losers(&self.losers, out);
        self.areas.iter().for_each(|other| other.write(out));
        if !self.preferred_for.is_empty() {
            out.line("It is the preference for:");
            out.nested(|out| {
                out.some(&self.preferred_for, LISTED_ALIASES, |out, it| it.write(out))
            });
        }
        if let Some(count @ 1..) = self.subtypes {
            out.line(format_args!("find_implementors lists its {}.", counted(count, "subtype")));
        }
    }
}
