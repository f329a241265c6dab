//! `find_attribute`: an EAV or extension attribute, as setup code and XML define it.

use itertools::Itertools;
use magesnap_format::records::code::GAP;
use magesnap_format::records::declaration::ExtensionAttribute;
use magesnap_format::records::php::short_name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Reference, Render, Text, json};
use crate::tool::Tool;
use magesnap_analysis::attributes::{self, Action, Change, Definition, SetupStep};
use magesnap_analysis::{Result, Shop};

pub fn tool() -> Tool {
    let description = "An EAV or extension attribute as patches and XML define it, with its options. Who uses it: trace_data_flow.";
    Tool::new("find_attribute", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// Such as `special_price`.
    pub code: String,
    /// An entity type or a part of one: `catalog_product`, `customer`, `order`.
    pub entity: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Attribute {
    #[serde(flatten)]
    page: Page<Change>,
    code: String,
    #[serde(with = "json")]
    extension_attributes: Vec<ExtensionAttribute>,
    /// Where `catalog_attributes.xml` and `eav_attributes.xml` list it.
    listed: Vec<Reference>,
    /// The entities that have it, but were not asked for.
    other_entities: Vec<String>,
    /// The tables that have a column of that name.
    tables: Vec<String>,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Attribute> {
    let code = args.code.trim().to_owned();
    let Definition { changes, extension_attributes, listed, other_entities, tables } =
        attributes::find(shop, &code, args.entity.as_deref())?;
    let page = args.paging.page(changes, 30);
    Ok(Attribute { page, code, extension_attributes, listed, other_entities, tables })
}

impl Answer for Attribute {
    fn render(&self, out: &mut Text) {
        let code = &self.code;
        if self.page.total == 0 {
            let of = if self.other_entities.is_empty() { "" } else { " of that entity" };
            out.line(format_args!(
                "No setup code was found that defines {code} as an EAV attribute{of}."
            ));
        }
        if !self.other_entities.is_empty() {
            out.line(format_args!("Other entities have it: {}", self.other_entities.join(", ")));
        }
        out.within(out.room() * 2 / 3, |out| {
            out.page(&self.page, |out, step| write(step, code, out))
        });
        for attribute in &self.extension_attributes {
            let ExtensionAttribute { interface, kind, join, place, .. } = attribute;
            let join = join.as_ref().map(|it| format!(", joined from {}", it.reference_table));
            let join = join.unwrap_or_default();
            out.fact(format_args!("Extension attribute of {interface}: {kind}{join}"), place);
        }
        out.section("Listed in:", &self.listed, |out, reference| reference.write(out));
        if !self.tables.is_empty() {
            out.line(format_args!("A column of that name is in: {}", self.tables.join(", ")));
        }
        out.line("The database may hold more, and the admin may have changed these options.");
    }
}

fn write(change: &Change, code: &str, out: &mut Text) {
    let SetupStep { action, entity, options, .. } = &change.step;
    let action = match action {
        Action::Added => "added to",
        Action::Changed => "changed on",
        Action::Removed => "removed from",
    };
    let entity = if entity == GAP { "an entity that is computed" } else { entity };
    let by = change.reference.symbol.as_deref().map_or("a script", short_name);
    out.fact(format_args!("{code} {action} {entity} by {by}"), &change.reference.place);
    if !options.is_empty() {
        let mut options = options.iter().map(|(key, value)| format!("{key}: {value}"));
        out.nested(|out| out.line(options.join("; ")));
    }
}
