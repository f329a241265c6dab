//! `find_table_usage`: the code and the XML that name a table.

use magesnap_analysis::data::TableUse;
use magesnap_analysis::data::tables::{self, Table};
use magesnap_analysis::{Result, Shop};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Group, Groups, Paging, Text, counted};
use crate::tool::Tool;

impl From<TableUse> for Group {
    fn from(kind: TableUse) -> Self {
        let (role, heading) = match kind {
            TableUse::Class => ("class", "Loaded and saved by"),
            TableUse::Write => ("write", "Writes"),
            TableUse::Read => ("read", "Reads"),
            TableUse::Schema => ("schema", "Changes or inspects its schema"),
            TableUse::Name => ("name", "Looks up its name for a query elsewhere"),
            TableUse::Xml => ("xml", "XML"),
            TableUse::Declaration => ("declaration", "Held by"),
            TableUse::Other => ("other", "The same string, not seen to reach a query"),
        };
        let group = Self::new(kind as u8, role, heading);
        match kind {
            TableUse::Write => group.listing(25),
            TableUse::Declaration | TableUse::Other => group.listing(0),
            _ => group,
        }
    }
}

pub fn tool() -> Tool {
    let description = "Resource models, queries, patches and XML that name a table. Its columns: find_db_schema. One column: trace_data_flow.";
    Tool::new("find_table_usage", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// Without any table prefix.
    pub table_name: String,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct TableUsage {
    #[serde(flatten)]
    groups: Groups,
    table: String,
    /// Whether the `db_schema.xml` of an enabled module has it.
    declared: bool,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<TableUsage> {
    let Table { name: table, is_declared: declared, uses: found } =
        tables::find(shop, &args.table_name)?;
    Ok(TableUsage { groups: Groups::new(shop, found, args.paging)?, table, declared })
}

impl Answer for TableUsage {
    fn render(&self, out: &mut Text) {
        let Self { groups, table, .. } = self;
        let (writes, reads) = (groups.count(TableUse::Write), groups.count(TableUse::Read));
        out.line(format_args!(
            "{table}: {} and {} in queries outside tests.",
            counted(writes, "write"),
            counted(reads, "read")
        ));
        if groups.count(TableUse::Name) > 0 {
            out.line("There may be more where a name that is looked up goes to another class.");
        }
        if !self.declared {
            out.line("No db_schema.xml of an enabled module declares it.");
        }
        if groups.count(TableUse::Class) > 0 {
            out.line(format_args!(
                "Its models write it too, when they are saved: ask trace_data_flow for {table}.COLUMN."
            ));
        }
        groups.render(out);
    }
}
