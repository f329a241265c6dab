//! `find_attribute`: an EAV or extension attribute, as setup code and XML define it.

use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::records::code::GAP;
use magesnap_format::records::declaration::{EXTENSION_ATTRIBUTES, ExtensionAttribute};
use magesnap_format::records::facts::Index;
use magesnap_format::records::php::short_name;
use magesnap_format::records::schema::COLUMN_TABLES;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Reference, Text, json};
use crate::tool::Tool;
use magesnap_analysis::attributes::{Action, SetupReader, SetupStep};
use magesnap_analysis::uses::{Site, Uses};
use magesnap_analysis::{Error, Result, Shop, near};

const LISTING_FILES: [&str; 2] = ["catalog_attributes.xml", "eav_attributes.xml"];

pub fn tool() -> Tool {
    let description = "An EAV or extension attribute as patches and XML define it, with its options. Who uses it: trace_data_flow.";
    Tool::new("find_attribute", description, run)
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// Such as `special_price`.
    code: String,
    /// An entity type or a part of one: `catalog_product`, `customer`, `order`.
    entity: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Attribute {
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

#[derive(Serialize, PartialEq)]
struct Change {
    #[serde(flatten)]
    step: SetupStep,
    #[serde(flatten)]
    reference: Reference,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Attribute> {
    let code = args.code.trim();
    let uses = steps_by_site(shop, code)?;
    let mut extension_attributes =
        shop.snapshot.get(&EXTENSION_ATTRIBUTES, code)?.unwrap_or_default();
    let listed = uses.xml.iter().filter(|found| LISTING_FILES.contains(&found.file.name()));
    let listed = listed.map(Reference::from).collect_vec();
    let tables = shop.snapshot.get(&COLUMN_TABLES, code)?.unwrap_or_default();
    let is_named = !uses.php.is_empty() || !uses.xml.is_empty();
    if !is_named && extension_attributes.is_empty() && uses.declarations.is_empty() {
        return Err(unknown(shop, code)?);
    }

    let steps = distinct(uses.php.into_iter().flatten());
    let wanted = args.entity.map(|entity| entity.trim().to_ascii_lowercase()).unwrap_or_default();
    let is_exact = steps.iter().any(|it| it.step.entity == wanted);
    let (steps, others): (Vec<_>, Vec<_>) =
        steps.into_iter().partition(|Change { step: SetupStep { entity, .. }, .. }| {
            entity == GAP || if is_exact { *entity == wanted } else { entity.contains(&wanted) }
        });
    let noun = wanted.rsplit('_').next().unwrap_or_default();
    extension_attributes.retain(|it| it.interface.to_ascii_lowercase().contains(noun));
    Ok(Attribute {
        page: args.paging.page(steps, 30),
        code: code.to_owned(),
        extension_attributes,
        listed,
        other_entities: others.into_iter().map(|it| it.step.entity).unique().collect(),
        tables,
    })
}

fn steps_by_site<'a>(shop: &Shop<'a>, code: &str) -> Result<Uses<'a, Vec<Change>>> {
    Uses::read(shop, code, |site| {
        let steps = SetupReader::new(shop, site, code).steps()?;
        Ok(steps.into_iter().map(|step| Change::new(site, step)).collect())
    })
}

/// Each once, by action and entity.
fn distinct(all: impl Iterator<Item = Change>) -> Vec<Change> {
    let mut steps: Vec<Change> = Vec::new();
    for step in all {
        if !steps.contains(&step) {
            steps.push(step);
        }
    }
    steps.sort_by(|a, b| (a.step.action, &a.step.entity).cmp(&(b.step.action, &b.step.entity)));
    steps
}

fn unknown(shop: &Shop<'_>, code: &str) -> Result<Error> {
    let known =
        shop.snapshot.names(Index::Text, code.get(..2).unwrap_or(code), Scope::Production)?;
    let near =
        near::matches(code, known.into_iter().filter(|it| !it.contains(['/', '.', '-', ':'])));
    let kind = "attribute (one that was made in the admin is only in the database)";
    Ok(Error::Unknown { kind, name: code.to_owned(), near })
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
            out.page(&self.page, |out, step| step.write(code, out))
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

impl Change {
    fn new(site: Site<'_>, step: SetupStep) -> Self {
        let reference = match &step.call {
            Some(call) => {
                Reference::in_body(site.file, site.code, site.body, step.line, format!("{call}()"))
            }
            None => Reference::at_site(site, "a list of attributes".to_owned()),
        };
        Self { step, reference }
    }

    fn write(&self, code: &str, out: &mut Text) {
        let SetupStep { action, entity, options, .. } = &self.step;
        let action = match action {
            Action::Added => "added to",
            Action::Changed => "changed on",
            Action::Removed => "removed from",
        };
        let entity = if entity == GAP { "an entity that is computed" } else { entity };
        let by = self.reference.symbol.as_deref().map_or("a script", short_name);
        out.fact(format_args!("{code} {action} {entity} by {by}"), &self.reference.place);
        if !options.is_empty() {
            let mut options = options.iter().map(|(key, value)| format!("{key}: {value}"));
            out.nested(|out| out.line(options.join("; ")));
        }
    }
}
