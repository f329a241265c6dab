//! `find_trigger`: the database triggers on a table, and the indexers that they feed.

use itertools::Itertools;
use magesnap_format::records::declaration::DECLARED;
use magesnap_format::records::indexer::{Subscription, TRIGGERS, Trigger};
use magesnap_format::records::place::Place;
use magesnap_format::records::schema::DB_TABLES;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Paging, Text};
use crate::listing::{Entry, Fit, Found, Listing, Query};
use crate::tool::Tool;
use magesnap_analysis::{Result, Shop};

pub fn tool() -> Tool {
    let description = "Database triggers from mview.xml and setup code, and the indexers that they feed. For an indexer: find_config.";
    Tool::new("find_trigger", description, run)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// A trigger, or words of its name, its views or its indexers.
    trigger_name: Option<String>,
    /// The table that it is on or the changelog that it writes, or a part of the name.
    table_name: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

/// The three triggers that a table's subscriptions share, or one that code creates.
#[derive(Serialize)]
struct Group {
    table: String,
    triggers: Vec<Trigger>,
    subscriptions: Vec<Subscription>,
    #[serde(flatten)]
    place: Place,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Listing> {
    let [name, table] =
        [args.trigger_name, args.table_name].map(|it| Query::new(&it.unwrap_or_default(), None));
    let is_table = shop.snapshot.get(&DB_TABLES, &table.text)?.is_some();
    let mut found = Found::resting_on(shop, DECLARED, &["/mview.xml"])?;
    let triggers = match shop.snapshot.get(&TRIGGERS, &table.text)? {
        Some(triggers) => triggers,
        None if is_table => Vec::new(),
        None => shop.snapshot.scan(&TRIGGERS, "")?.concat(),
    };
    for group in triggers.chunk_by(|a, b| a.table == b.table && b.created_by.is_none()) {
        let group = Group::of(group);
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

impl Group {
    /// `triggers` is not empty.
    fn of(triggers: &[Trigger]) -> Self {
        let Trigger { table, subscriptions, place, .. } = triggers[0].clone();
        let bare = |trigger: &Trigger| Trigger { subscriptions: Vec::new(), ..trigger.clone() };
        Self { table, triggers: triggers.iter().map(bare).collect(), subscriptions, place }
    }

    fn fit(&self, name: &Query, table: &Query) -> Option<Fit> {
        let views =
            || self.subscriptions.iter().flat_map(|it| it.indexers.iter().chain([&it.view_id]));
        let by_name =
            self.triggers.iter().filter_map(|it| name.fit_with(&it.name, views())).min()?;
        let by_table =
            table.fit_with(&self.table, self.subscriptions.iter().map(|it| &it.changelog))?;
        Some(by_name.min(by_table))
    }
}

impl Entry for Group {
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
