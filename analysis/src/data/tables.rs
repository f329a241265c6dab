//! The code and the TableUse::Xml that name a table.

use magesnap_format::records::code::{Usage, Value};
use magesnap_format::records::facts::CODE;
use magesnap_format::records::schema::{ABSENT_TABLES, DB_TABLES};

use super::queries::{self, TableUse};
use super::relays;
use super::table_classes::{self, Part, TableClass};
use crate::uses::{Reference, Site, Spelling, Uses, XmlUse};
use crate::{Error, Result, Shop, files};

pub struct Table {
    pub name: String,
    /// Whether the `db_schema.xml` of an enabled module has it.
    pub is_declared: bool,
    pub uses: Usages,
}

pub fn find(shop: &Shop<'_>, given: &str) -> Result<Table> {
    let given = given.trim().trim_matches('`');
    let lower = given.to_ascii_lowercase();
    let declared = shop.snapshot.get(&DB_TABLES, &lower)?.is_some();
    let table = if declared { lower } else { given.to_owned() };
    let (found, _) = usages(shop, &table)?;
    let is_known = declared || shop.snapshot.get(&ABSENT_TABLES, &table)?.is_some();
    if !is_known && found.is_empty() {
        return Err(Error::unknown("table", &table, shop.snapshot.keys(&DB_TABLES)?));
    }
    Ok(Table { name: table, is_declared: declared, uses: found })
}

type Usages = Vec<(TableUse, Reference)>;

pub(super) fn usages(shop: &Shop<'_>, table: &str) -> Result<(Usages, Vec<TableClass>)> {
    let uses = Uses::find(shop, table)?;
    let classes = table_classes::find(shop, &uses)?;
    let mut found =
        Vec::from_iter(classes.iter().map(|it| (TableUse::Class, it.reference.clone())));
    for class in classes.iter().filter(|it| it.part != Part::Model) {
        found.extend(as_main_table(shop, &class.class)?);
    }
    for site in uses.sites() {
        let queries = queries::at(shop, site)?;
        let is_column = *site.spelling == Spelling::Sql(None);
        if queries.is_empty() && !is_column && table_classes::resource_at(site).is_none() {
            found.push((TableUse::Other, Reference::from(site)));
        }
        if queries.iter().any(|(group, _)| *group == TableUse::Name) {
            found.extend(relays::queries_after(shop, site)?);
        }
        found.extend(
            queries.into_iter().map(|(group, usage)| (group, Reference::at_site(site, usage))),
        );
    }
    found.extend(
        uses.xml
            .iter()
            .map(|it| (if is_table(it) { TableUse::Xml } else { TableUse::Other }, it.into())),
    );
    found.extend(uses.declarations.iter().map(|it| {
        (if mentions_table(&it.name) { TableUse::Declaration } else { TableUse::Other }, it.into())
    }));
    Ok((found, classes))
}

/// What a resource model or a collection does with `$this->getMainTable()`.
fn as_main_table(shop: &Shop<'_>, class: &str) -> Result<Usages> {
    let Some(file) = files::declaring(shop, class)? else { return Ok(Vec::new()) };
    let code = &file.facts(&CODE)?;
    let mut found = Vec::new();
    let lookups = code.calls_of("getMainTable").chain(code.calls_of("getEntityTable"));
    for (body, call) in lookups.filter(|(_, call)| code[call.receiver] == Value::This) {
        let (value, line, spelling) = (call.receiver, call.line, &Spelling::Literal);
        let site = Site { file, code, body, value, line, usage: Usage::Other, spelling };
        let queries = queries::after(shop, site, call)?.into_iter();
        found.extend(queries.map(|(group, usage)| (group, Reference::at_site(site, usage))));
    }
    Ok(found)
}

fn is_table(found: &XmlUse<'_>) -> bool {
    let ids = found.trail.iter().rev().filter_map(|step| step.id.as_deref());
    let is_text = found.attribute.is_none();
    matches!(found.tag(), "table" | "source" | "link-source")
        || found.attribute.as_deref().is_some_and(mentions_table)
        || (is_text && ids.take(2).any(mentions_table))
}

fn mentions_table(name: &str) -> bool {
    name.to_ascii_lowercase().contains("table")
}
