//! `find_table_usage`: the code and the XML that name a table.

use magesnap_format::records::code::{Usage, Value};
use magesnap_format::records::facts::CODE;
use magesnap_format::records::schema::{ABSENT_TABLES, DB_TABLES};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::queries::{self, NAMES, READS, WRITES};
use super::relays;
use super::table_classes::{self, Part, TableClass};
use crate::answer::{Answer, Group, Groups, Paging, Reference, Text, counted};
use crate::tool::Tool;
use magesnap_analysis::uses::{Site, Spelling, Uses, XmlUse};
use magesnap_analysis::{Error, Result, Shop, files};

const CLASSES: Group = Group::new(0, "class", "Loaded and saved by");
const XML: Group = Group::new(5, "xml", "XML");
const HOLDERS: Group = Group::new(6, "declaration", "Held by");
pub(super) const OTHERS: Group =
    Group::new(7, "other", "The same string, not seen to reach a query");

pub fn tool() -> Tool {
    let description = "Resource models, queries, patches and XML that name a table. Its columns: find_db_schema. One column: trace_data_flow.";
    Tool::new("find_table_usage", description, run)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// Without any table prefix.
    table_name: String,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct TableUsage {
    #[serde(flatten)]
    groups: Groups,
    table: String,
    /// Whether the `db_schema.xml` of an enabled module has it.
    declared: bool,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<TableUsage> {
    let given = args.table_name.trim().trim_matches('`');
    let lower = given.to_ascii_lowercase();
    let declared = shop.snapshot.get(&DB_TABLES, &lower)?.is_some();
    let table = if declared { lower } else { given.to_owned() };
    let (found, _) = usages(shop, &table)?;
    let is_known = declared || shop.snapshot.get(&ABSENT_TABLES, &table)?.is_some();
    if !is_known && found.is_empty() {
        return Err(Error::unknown("table", &table, shop.snapshot.keys(&DB_TABLES)?));
    }
    Ok(TableUsage { groups: Groups::new(shop, found, args.paging)?, table, declared })
}

type Usages = Vec<(Group, Reference)>;

pub(super) fn usages(shop: &Shop<'_>, table: &str) -> Result<(Usages, Vec<TableClass>)> {
    let uses = Uses::find(shop, table)?;
    let classes = table_classes::of(shop, &uses)?;
    let mut found = Vec::from_iter(classes.iter().map(|it| (CLASSES, it.reference.clone())));
    for class in classes.iter().filter(|it| it.part != Part::Model) {
        found.extend(as_main_table(shop, &class.class)?);
    }
    for site in uses.sites() {
        let queries = queries::at(shop, site)?;
        let is_column = *site.spelling == Spelling::Sql(None);
        if queries.is_empty() && !is_column && table_classes::resource_at(site).is_none() {
            found.push((OTHERS, Reference::from(site)));
        }
        if queries.iter().any(|(group, _)| *group == NAMES) {
            found.extend(relays::of(shop, site)?);
        }
        found.extend(
            queries.into_iter().map(|(group, usage)| (group, Reference::at_site(site, usage))),
        );
    }
    found.extend(uses.xml.iter().map(|it| (if is_table(it) { XML } else { OTHERS }, it.into())));
    found.extend(
        uses.declarations
            .iter()
            .map(|it| (if mentions_table(&it.name) { HOLDERS } else { OTHERS }, it.into())),
    );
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

impl Answer for TableUsage {
    fn render(&self, out: &mut Text) {
        let Self { groups, table, .. } = self;
        let (writes, reads) = (groups.count(WRITES), groups.count(READS));
        out.line(format_args!(
            "{table}: {} and {} in queries outside tests.",
            counted(writes, "write"),
            counted(reads, "read")
        ));
        if groups.count(NAMES) > 0 {
            out.line("There may be more where a name that is looked up goes to another class.");
        }
        if !self.declared {
            out.line("No db_schema.xml of an enabled module declares it.");
        }
        if groups.count(CLASSES) > 0 {
            out.line(format_args!(
                "Its models write it too, when they are saved: ask trace_data_flow for {table}.COLUMN."
            ));
        }
        groups.render(out);
    }
}
