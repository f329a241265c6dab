//! `find_event_dispatchers`: where an event is dispatched.

use itertools::Itertools;
use magesnap_format::records::code::GAP;
use magesnap_format::records::dispatch::{Dispatch, fits};
use magesnap_format::records::php::short_name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{
    Answer, Diagram, Page, Paging, Text, abridged, clip, counted, json, labels, off_tag,
};
use crate::tool::Tool;
use magesnap_analysis::graph::dispatches;
use magesnap_analysis::{Result, Shop, files};

const DEFAULT_LIMIT: usize = 50;
const LISTED_OBJECTS: usize = 3;

pub fn tool() -> Tool {
    let description = "Where an event is dispatched, also when its name is built from a constant or $_eventPrefix. With observers: find_event_flow.";
    Tool::new("find_event_dispatchers", description, run).with_diagram()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// An event, in any case. `*` stands for any text.
    event_name: String,
    /// exact (the default): that name, and names with run-time parts that could give it. strict: that name alone. wildcard: every name that holds it.
    #[serde(default, rename = "match")]
    matching: Matching,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Matching {
    #[default]
    Exact,
    Strict,
    Wildcard,
}

#[derive(Serialize)]
struct Dispatchers {
    #[serde(flatten)]
    page: Page<Dispatcher>,
    event: String,
}

#[derive(Serialize)]
pub struct Dispatcher {
    #[serde(flatten, with = "json")]
    pub dispatch: Dispatch,
    module_off: bool,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Dispatchers> {
    let event = args.event_name.trim().to_lowercase();
    let found = match args.matching {
        Matching::Strict => dispatches::named(shop, &event)?,
        Matching::Exact if !event.contains(GAP) => shop.snapshot.dispatches_of(&event)?,
        _ if event.contains(GAP) => dispatches::fitting(shop, &event)?,
        _ => dispatches::fitting(shop, &format!("{GAP}{event}{GAP}"))?,
    };
    if found.is_empty() && shop.snapshot.event(&event)?.is_none() {
        return Err(dispatches::unknown_event(shop, &event)?);
    }
    let page = args.paging.page(found, DEFAULT_LIMIT).try_map(|it| Dispatcher::new(shop, it))?;
    Ok(Dispatchers { page, event: clip(&event, 200).into_owned() })
}

pub fn write_none(event: &str, out: &mut Text) {
    out.line(format_args!(
        "No dispatch of {event} was found in PHP or templates outside tests, though events.xml \
         names it. It may belong to a package that the shop lacks."
    ));
}

impl Dispatcher {
    pub fn new(shop: &Shop<'_>, dispatch: Dispatch) -> Result<Self> {
        Ok(Self { module_off: files::is_off(shop, &dispatch.place.file)?, dispatch })
    }

    pub fn label(&self) -> String {
        labels::method(self.dispatch.class.as_deref(), &self.dispatch.method)
    }

    pub fn write(&self, asked: &str, out: &mut Text) {
        let Dispatch { event, class, method, objects, payload, through, place } = &self.dispatch;
        let mut fact = labels::full_method(class.as_deref(), method);
        if !objects.is_empty() {
            fact += &format!(" for {}", abridged(objects, LISTED_OBJECTS));
        }
        fact.extend(through.as_deref().map(|it| format!(", through {}", short_name(it))));
        fact += off_tag(self.module_off);
        match event {
            _ if event == asked => out.fact(fact, place),
            _ if fits(event, asked) => {
                out.fact(format_args!("possibly, as {event}: {fact}"), place)
            }
            _ => out.fact(format_args!("{event}: {fact}"), place),
        }
        if !payload.is_empty() {
            let mut keys = payload.iter().map(|it| match &it.class {
                Some(class) => format!("{} ({class})", it.key),
                None => it.key.clone(),
            });
            out.line(format_args!("  payload: {}", keys.join(", ")));
        }
    }
}

impl Answer for Dispatchers {
    fn render(&self, out: &mut Text) {
        if self.page.total == 0 {
            return write_none(&self.event, out);
        }
        out.line(format_args!("{} for {}:", counted(self.page.total, "dispatch"), self.event));
        out.page(&self.page, |out, dispatcher| dispatcher.write(&self.event, out));
    }

    fn diagram(&self) -> Option<Diagram> {
        let mut diagram = Diagram::default();
        self.page.results.iter().for_each(|it| diagram.edge(&it.label(), &it.dispatch.event, ""));
        Some(diagram)
    }
}
