//! `trace_flow`: from an entry point to its handler, and on to all the wiring that it meets.

use itertools::Itertools;
use magesnap_format::records::cron::CronJob;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::records::queue::Consumer;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::outputs::Outputs;
use super::page::PageView;
use crate::answer::{Answer, Diagram, Outline, Paging, Text, json, labels};
use crate::tool::{InArea, Tool};
use magesnap_analysis::graph::down::{self, Budget};
use magesnap_analysis::graph::entries::{self, Entry, Start};
use magesnap_analysis::graph::queue::{self, Publication};
use magesnap_analysis::graph::tree::Focus;
use magesnap_analysis::{Error, Result, Shop};

const DEEP: u32 = 14;
const MAX_CALLS: usize = 600;

pub fn tool() -> Tool {
    let description = "What runs for a route, API URL, GraphQL field, event, cron job, topic or command. depth=deep adds calls, events and layout.";
    Tool::new("trace_flow", description, run).core().with_diagram()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// Such as `checkout/cart/add`, `POST /V1/orders`, `Query.cart`, an event, a job, a topic, a consumer, a command or `Class::method`.
    pub entry_point: String,
    /// What it is, where the name alone does not tell.
    #[serde(default)]
    pub entry_type: EntryType,
    /// shallow (the default): the handler and its plugins. deep: also the ways to all further plugins, events and queues, the emails and templates that they name, and a page's layout.
    #[serde(default)]
    pub depth: Depth,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    #[default]
    Shallow,
    Deep,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EntryType {
    #[default]
    Auto,
    Route,
    Api,
    Graphql,
    Event,
    Cron,
    Queue,
    Command,
}

#[derive(Serialize)]
pub struct Flow {
    #[serde(flatten)]
    outline: Outline,
    entries: Vec<Entry>,
    queue: Option<Queue>,
    layout: Option<PageView>,
    #[serde(flatten)]
    outputs: Outputs,
    #[serde(skip)]
    depth: Depth,
}

/// Both ends of a queue.
#[derive(Serialize)]
struct Queue {
    publishers: Vec<Publication>,
    #[serde(with = "json")]
    consumers: Vec<Consumer>,
    #[serde(with = "json")]
    runner: Option<CronJob>,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Flow> {
    let entries = find_entries(shop, args.entry_point.trim(), args.entry_type, args.area.area)?;
    let is_deep = args.depth == Depth::Deep;
    let first = &entries[0];
    let budget = Budget { depth: if is_deep { DEEP } else { 0 }, calls: MAX_CALLS };
    let tree =
        down::walk(shop, &entries, args.area.area.unwrap_or(first.area), budget, Focus::Wiring)?;
    let handle = first.handle.as_ref().filter(|_| is_deep);
    Ok(Flow {
        outputs: if is_deep { Outputs::new(shop, &entries, &tree)? } else { Outputs::default() },
        outline: Outline::new(tree, args.paging),
        queue: Queue::around(shop, &first.start)?,
        layout: handle.map(|handle| PageView::new(shop, handle, first.area)).transpose()?.flatten(),
        depth: args.depth,
        entries,
    })
}

fn find_entries(
    shop: &Shop<'_>,
    given: &str,
    wanted: EntryType,
    area: Option<Area>,
) -> Result<Vec<Entry>> {
    let kind = match wanted {
        EntryType::Auto => return entries::find(shop, given, area),
        EntryType::Route => Subject::Route,
        EntryType::Api => Subject::Api,
        EntryType::Graphql => Subject::GraphQl,
        EntryType::Event => Subject::Event,
        EntryType::Cron => Subject::Cron,
        EntryType::Queue => Subject::Topic,
        EntryType::Command => Subject::Command,
    };
    let found = entries::find_of_kind(shop, given, kind, area)?;
    if found.is_empty() {
        let kind = entries::find(shop, given, area)?[0].kind;
        let message = format!("`{given}` is of another type ({kind}). Ask without `entryType`.");
        return Err(Error::invalid(message));
    }
    Ok(found)
}

impl Queue {
    fn around(shop: &Shop<'_>, start: &Start) -> Result<Option<Self>> {
        let (topics, consumers) = match start {
            Start::Topic(topic) => (vec![topic.name.clone()], queue::consumers_of(shop, topic)?),
            Start::Consumer(it) => (it.topics.clone(), vec![Consumer::clone(it)]),
            _ => return Ok(None),
        };
        let publishers = topics.iter().map(|topic| queue::publications(shop, topic));
        let runner = queue::runner(shop)?;
        Ok(Some(Self { publishers: publishers.flatten_ok().try_collect()?, consumers, runner }))
    }

    fn write(&self, out: &mut Text) {
        for Publication { class, method, is_bulk, place } in &self.publishers {
            let how = if *is_bulk { "Scheduled as a bulk operation" } else { "Published" };
            let by = labels::full_method(class.as_deref(), method);
            out.fact(format_args!("{how} by {by}"), place);
        }
        if self.publishers.is_empty() {
            out.line("No PHP was found that publishes to it by name.");
        }
        for Consumer { name, queue, connection, place, .. } in &self.consumers {
            let (queue, connection) =
                (queue.as_deref().unwrap_or("none"), connection.as_deref().unwrap_or("default"));
            out.new_fact(
                format_args!(
                    "Consumer {name} reads the queue {queue} on the {connection} connection"
                ),
                place,
            );
        }
        if let Some(CronJob { name, class, place, .. }) =
            self.runner.as_ref().filter(|_| !self.consumers.is_empty())
        {
            out.fact(
                format_args!(
                    "Started by the cron job {name} ({}), unless cron_consumers_runner in env.php \
                     says otherwise",
                    class.as_deref().unwrap_or_default()
                ),
                place,
            );
        }
    }
}

impl Answer for Flow {
    fn render(&self, out: &mut Text) {
        for Entry { kind, name, place, .. } in &self.entries {
            out.fact(format_args!("{kind} {name}, {}", self.outline.scope()), place);
        }
        self.queue.iter().for_each(|queue| queue.write(out));
        if self.outline.tree.nodes.is_empty() {
            return out.line("It names no class to run.");
        }
        self.outputs.write(out);
        match &self.layout {
            Some(layout) => {
                out.within(out.room() * 2 / 3, |out| self.outline.write(out));
                layout.write(out);
            }
            None => self.outline.write(out),
        }
        if self.depth == Depth::Shallow {
            out.line("depth=deep follows its calls.");
        }
    }

    fn diagram(&self) -> Option<Diagram> {
        let entry =
            self.entries.first().filter(|it| !matches!(it.start, Start::Event | Start::Topic(_)));
        Some(self.outline.diagram(entry.map(|it| format!("{} {}", it.kind, it.name)).as_deref()))
    }
}
