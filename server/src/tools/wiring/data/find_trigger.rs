//! `find_trigger`: the database triggers on a table, and the indexers that they feed.

use itertools::Itertools;
use magesnap_analysis::query::Query;
use magesnap_analysis::schema::TriggerGroup;
use magesnap_analysis::{Result, Shop, config, schema};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::indexer::{Subscription, Trigger};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Paging, Text, json};
use crate::listing::{Entry, Found, Listing};
use crate::tool::Tool;

pub fn tool() -> Tool {
    let description = "Database triggers from mview.xml and setup code, and the indexers that they feed. For an indexer: find_config.";
    Tool::new("find_trigger", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A trigger, or words of its name, its views or its indexers.
    pub trigger_name: Option<String>,
    /// The table that it is on or the changelog that it writes, or a part of the name.
    pub table_name: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

json::objects! { TriggerGroup { table, triggers, subscriptions, ..place } }

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Listing> {
    let [name, table] =
        [args.trigger_name, args.table_name].map(|it| Query::new(&it.unwrap_or_default(), None));
    let is_table = schema::table(shop, &table.text)?.is_some();
    let mut found = Found::with_warnings(config::rejected_files(shop, Subject::Indexer, None)?);
    for group in schema::triggers(shop, &table.text)? {
        match group.fit(&name, &table) {
            Some(fit) => found.add(fit, group),
            None if name.text.is_empty() => found.miss(&group.table),
            None => found.miss_all(group.triggers.iter().map(|trigger| &trigger.name)),
        }
    }
    if is_table && found.is_empty() {
        found.notes.push("No mview.xml subscribes to this table, and no setup code creates such a trigger on it.".to_owned());
    }
    let (kind, asked) =
        if name.text.is_empty() { ("trigger on", &table) } else { ("trigger", &name) };
    found.into_listing(kind, asked, args.paging)
}

impl Entry for TriggerGroup {
    fn summary(&self, out: &mut Text) {
        let what = match self.triggers.first().and_then(|it| Some((it, it.created_by.as_ref()?))) {
            Some((Trigger { name, time, event, .. }, method)) => {
                format!("{name} ({time} {event}), created by {method}")
            }
            None => {
                let mut views = self.subscriptions.iter().map(|subscription| &subscription.view_id);
                format!("3 triggers that feed {}", views.join(", "))
            }
        };
        out.fact(format_args!("{}: {what}", self.table), &self.place);
    }

    fn detail(&self, out: &mut Text) {
        if self.subscriptions.is_empty() {
            return;
        }
        out.line(self.triggers.iter().map(|trigger| &trigger.name).join(", "));
        for Subscription { column, changelog, indexers, model, place, .. } in &self.subscriptions {
            let indexers = match indexers.as_slice() {
                [] => String::new(),
                ids => format!(", for the indexer {}", ids.join(", ")),
            };
            let model = model.as_ref().map(|it| format!(", as {it} has it")).unwrap_or_default();
            out.fact(format_args!("writes {column} to {changelog}{indexers}{model}"), place);
        }
        out.line("Each write exists only while its indexer is set to Update by Schedule.");
    }
}
