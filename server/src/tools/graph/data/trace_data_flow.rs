//! `trace_data_flow`: who writes and reads a key of a model, and where it is stored and copied.

use magesnap_analysis::data::KeyUse;
use magesnap_analysis::data::keys::{self, Key};
use magesnap_analysis::{Result, Shop};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Group, Groups, Paging, Text, counted};
use crate::tool::Tool;

/// A key may seem to be written only by its setter.
const FEW_WRITERS: usize = 1;

impl From<KeyUse> for Group {
    fn from(kind: KeyUse) -> Self {
        let (role, heading) = match kind {
            KeyUse::Write => ("write", "Writers"),
            KeyUse::Read => ("read", "Readers"),
            KeyUse::Storage => ("storage", "Stored in"),
            KeyUse::Fieldset => ("fieldset", "Copied by fieldsets"),
            KeyUse::PossibleWrite => ("possible_write", "May write it, by name alone"),
            KeyUse::PossibleRead => ("possible_read", "May read it, by name alone"),
            KeyUse::Xml => ("xml", "XML and scripts"),
            KeyUse::Other => ("other", "Array keys, constants and other mentions"),
        };
        let group = Self::new(kind as u8, role, heading);
        match kind {
            KeyUse::Write => group.listing(25),
            KeyUse::Read | KeyUse::Storage | KeyUse::Fieldset | KeyUse::PossibleWrite => group,
            KeyUse::PossibleRead | KeyUse::Xml | KeyUse::Other => group.listing(0),
        }
    }
}

pub fn tool() -> Tool {
    let description = "Writers and readers of a model key or table.column, with its columns and fieldsets. Its definition: find_attribute.";
    Tool::new("trace_data_flow", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A key such as `grand_total`, its accessor, or `table.column`.
    pub attribute_key: String,
    /// Leaves out calls on objects of other classes.
    pub model_class: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct DataFlow {
    #[serde(flatten)]
    groups: Groups,
    key: String,
    models: Vec<String>,
    /// The calls that were left out, since they are made on other classes.
    left_out: usize,
    /// The table that was asked about, if it has no such column.
    #[serde(skip)]
    table_without_it: Option<String>,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<DataFlow> {
    let Key { name: key, uses, models, left_out, table_without_it } =
        keys::trace(shop, &args.attribute_key, args.model_class.as_deref())?;
    let groups = Groups::new(shop, uses, args.paging)?;
    Ok(DataFlow { groups, key, models, left_out, table_without_it })
}

impl Answer for DataFlow {
    fn render(&self, out: &mut Text) {
        let Self { groups, key, models, left_out, .. } = self;
        let (writers, readers) = (groups.count(KeyUse::Write), groups.count(KeyUse::Read));
        let of = match &models[..] {
            [] => "on any class (modelClass or table.column narrows it)".to_owned(),
            models => format!("of {}", models.join(", ")),
        };
        let (writers, readers) = (counted(writers, "writer"), counted(readers, "reader"));
        out.line(format_args!("{key} {of}: {writers} and {readers} outside tests."));
        if let Some(table) = &self.table_without_it {
            out.line(format_args!("No db_schema.xml gives {table} a column of that name."));
        }
        if *left_out > 0 {
            out.line(format_args!("Left out: {} on other classes.", counted(*left_out, "call")));
        }
        if groups.count(KeyUse::Write) <= FEW_WRITERS {
            out.line("Whole arrays, as in addData($posted), write keys without naming them.");
        }
        groups.render(out);
    }
}
