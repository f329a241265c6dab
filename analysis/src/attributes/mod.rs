//! An EAV or extension attribute, as setup code and XML define it.

mod setup;

use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::records::code::GAP;
use magesnap_format::records::declaration::{EXTENSION_ATTRIBUTES, ExtensionAttribute};
use magesnap_format::records::facts::Index;
use magesnap_format::records::schema::COLUMN_TABLES;
use serde::Serialize;

pub use self::setup::{Action, SetupReader, SetupStep, is_set_up};
use crate::uses::{Reference, Site, Uses};
use crate::{Error, Result, Shop, near};

const LISTING_FILES: [&str; 2] = ["catalog_attributes.xml", "eav_attributes.xml"];

pub struct Definition {
    pub changes: Vec<Change>,
    pub extension_attributes: Vec<ExtensionAttribute>,
    /// Where `catalog_attributes.xml` and `eav_attributes.xml` list it.
    pub listed: Vec<Reference>,
    /// The entities that have it, but were not asked for.
    pub other_entities: Vec<String>,
    /// The tables that have a column of that name.
    pub tables: Vec<String>,
}

#[derive(Serialize, PartialEq)]
pub struct Change {
    #[serde(flatten)]
    pub step: SetupStep,
    #[serde(flatten)]
    pub reference: Reference,
}

/// `entity` is an entity type or a part of one.
pub fn find(shop: &Shop<'_>, code: &str, entity: Option<&str>) -> Result<Definition> {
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
    let wanted = entity.map(|entity| entity.trim().to_ascii_lowercase()).unwrap_or_default();
    let is_exact = steps.iter().any(|it| it.step.entity == wanted);
    let (steps, others): (Vec<_>, Vec<_>) =
        steps.into_iter().partition(|Change { step: SetupStep { entity, .. }, .. }| {
            entity == GAP || if is_exact { *entity == wanted } else { entity.contains(&wanted) }
        });
    let noun = wanted.rsplit('_').next().unwrap_or_default();
    extension_attributes.retain(|it| it.interface.to_ascii_lowercase().contains(noun));
    let other_entities = others.into_iter().map(|it| it.step.entity).unique().collect();
    Ok(Definition { changes: steps, extension_attributes, listed, other_entities, tables })
}

fn steps_by_site<'a>(shop: &Shop<'a>, code: &str) -> Result<Uses<'a, Vec<Change>>> {
    Uses::of_key(shop, code, |site| {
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
}
