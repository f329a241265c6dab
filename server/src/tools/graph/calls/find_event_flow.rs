//! `find_event_flow`: an event from its dispatchers to its observers.

use itertools::Itertools;
use magesnap_format::records::event::Observer;
use magesnap_format::records::file::Area;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::find_event_dispatchers::{Dispatcher, write_none};
use crate::answer::{Answer, Diagram, Paging, Text, counted, labels};
use crate::tool::{InArea, Tool};
use crate::tools::wiring::entry_points::find_observer::{self, Observers};
use magesnap_analysis::graph::dispatches::unknown_event;
use magesnap_analysis::query::Query;
use magesnap_analysis::{Result, Shop};

const LISTED_DISPATCHERS: usize = 12;

pub fn tool() -> Tool {
    let description = "An event's dispatchers, payload keys and observers. For what the observers run: trace_flow.";
    Tool::new("find_event_flow", description, run).with_diagram()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// An event, in any case.
    pub event_name: String,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

/// Its results are the observers.
#[derive(Serialize)]
pub struct EventFlow {
    #[serde(flatten)]
    observers: Observers,
    dispatchers: Vec<Dispatcher>,
    #[serde(skip)]
    name: String,
    /// Those of the area that was asked for, or else of all. `None` if no `events.xml` names it.
    #[serde(skip)]
    firing: Option<Vec<Observer>>,
}

pub fn run(shop: &Shop<'_>, Args { event_name, area, paging }: Args) -> Result<EventFlow> {
    let name = event_name.trim().to_lowercase();
    let (dispatches, event) = (shop.snapshot.dispatches_of(&name)?, shop.snapshot.event(&name)?);
    if dispatches.is_empty() && event.is_none() {
        return Err(unknown_event(shop, &name)?);
    }
    let firing = event.map(|event| match area.area {
        Some(area) => event.observers(area).to_vec(),
        None => event.scopes.into_iter().flat_map(|scope| scope.observers).collect(),
    });
    Ok(EventFlow {
        observers: find_observer::run(shop, &Query::new(&event_name, area.area), paging)?,
        dispatchers: dispatches.into_iter().map(|it| Dispatcher::new(shop, it)).try_collect()?,
        name,
        firing,
    })
}

impl Answer for EventFlow {
    fn render(&self, out: &mut Text) {
        let Self { name, dispatchers, .. } = self;
        if dispatchers.is_empty() {
            write_none(name, out);
        } else {
            out.line(format_args!(
                "{name} is dispatched at {}:",
                counted(dispatchers.len(), "place")
            ));
        }
        out.within(out.room() / 2, |out| {
            out.nested(|out| {
                out.some(dispatchers, LISTED_DISPATCHERS, |out, it| it.write(name, out))
            });
        });
        match self.firing {
            Some(_) => self.observers.render(out),
            None => out.line("No events.xml has an observer for it."),
        }
    }

    fn diagram(&self) -> Option<Diagram> {
        let mut diagram = Diagram::default();
        diagram.node(&self.name);
        self.dispatchers.iter().for_each(|it| diagram.edge(&it.label(), &self.name, ""));
        for Observer { name, class, area, .. } in self.firing.iter().flatten() {
            let label = format!("{name}: {}", labels::method(class.as_deref(), "execute"));
            diagram.edge(
                &self.name,
                &label,
                if *area == Area::Global { "" } else { area.as_str() },
            );
        }
        Some(diagram)
    }
}
