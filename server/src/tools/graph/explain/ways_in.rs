//! How a method comes to run: its callers and theirs, up to routes, events and plugins, and across
//! message queues.

use itertools::Itertools;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use serde::Serialize;

use crate::answer::{Answer, Text, abridged, counted, labels};
use magesnap_analysis::graph::up::{self, Budget, Search, Visit};
use magesnap_analysis::graph::{Certainty, EdgeKind, methods};
use magesnap_analysis::scripts;
use magesnap_analysis::{MemberName, Result, Shop};

const BUDGET: Budget = Budget {
    methods: 24,
    callers: 5,
    files: usize::MAX,
    files_per_method: usize::MAX,
    common_name: 40,
};
const LISTED_ENTRY_POINTS: usize = 3;

/// The first step is the method itself.
#[derive(Serialize)]
pub struct WaysIn {
    steps: Vec<Caller>,
    /// Whether a method has so common a name that only some files were read for its callers.
    is_partial: bool,
}

#[derive(Serialize)]
struct Caller {
    class: String,
    method: String,
    /// The position of the step that it leads to.
    leads_to: Option<usize>,
    /// How it does, unless that is by a plain call.
    by: Option<&'static str>,
    notes: Vec<String>,
    /// Whether a script calls its route, which no other part of the answer tells.
    #[serde(skip)]
    is_requested: bool,
    #[serde(flatten)]
    place: Place,
}

/// There are none if nothing beyond the direct callers is known.
pub fn find(shop: &Shop<'_>, class: &str, method: &str) -> Result<Option<WaysIn>> {
    let Some(member) = shop.types.method(class, method)? else { return Ok(None) };
    let visits = up::walk(shop, vec![MemberName::new(class, method)], BUDGET)?;
    let is_partial = visits.iter().any(|visit| visit.search != Search::Complete);
    let steps = visits.into_iter().map(|visit| Caller::new(shop, visit, &member.place()));
    let steps: Vec<_> = steps.try_collect()?;
    let says_more =
        |step: &Caller| step.leads_to != Some(0) || step.by.is_some() || !step.notes.is_empty();
    let is_of_use = steps[0].is_requested || steps[1..].iter().any(says_more);
    Ok(is_of_use.then_some(WaysIn { steps, is_partial }))
}

impl Caller {
    fn new(shop: &Shop<'_>, visit: Visit, start: &Place) -> Result<Self> {
        let mut notes = wiring(shop, &visit)?;
        let mut is_requested = false;
        for route in visit.entry_points.iter().filter(|it| it.kind == Subject::Api) {
            for script in scripts::senders_of(shop, &route.name)? {
                notes.push(format!("called by the script {}", script.id));
                is_requested = true;
            }
        }
        if !visit.has_callers && notes.is_empty() {
            notes.push("no caller or configuration was found for it".to_owned());
        }
        if visit.callers_left > 0 {
            notes.push(format!("{} not followed", counted(visit.callers_left, "caller")));
        }
        let (leads_to, edge) = visit.leads_to.unzip();
        let by = edge.as_ref().and_then(|edge| match (edge.kind, edge.certainty) {
            (EdgeKind::Queue, _) => Some("through the queue"),
            (_, Certainty::Resolved) => None,
            _ => Some("perhaps, through a supertype"),
        });
        Ok(Self {
            class: visit.method.class.into(),
            method: visit.method.name,
            leads_to,
            by,
            notes: notes.into_iter().unique().collect(),
            is_requested,
            place: edge.map_or_else(|| start.clone(), |edge| edge.place),
        })
    }

    fn write(&self, out: &mut Text) {
        let remarks = self.by.into_iter().chain(self.notes.iter().map(String::as_str));
        let remarks = remarks.map(|it| format!("; {it}")).join("");
        out.fact(labels::method(Some(&self.class), &self.method) + &remarks, &self.place);
    }
}

/// What the configuration says of the method.
fn wiring(shop: &Shop<'_>, visit: &Visit) -> Result<Vec<String>> {
    let (MemberName { class, name }, mut notes) = (&visit.method, Vec::new());
    let chain = shop.di().chain(class, name, Area::Global)?;
    if let Some(call) = chain.iter().find(|call| call.hook.never_proceeds) {
        notes.push(format!("its body never runs, since {} does not proceed", call.plugin.class));
    }
    let wrapped = methods::wrapped_by(shop, class, name)?;
    notes.extend(wrapped.iter().map(|target| format!("a plugin on {target}")));
    let names =
        abridged(visit.entry_points.iter().map(labels::entry_point).unique(), LISTED_ENTRY_POINTS);
    notes.extend((!names.is_empty()).then(|| format!("runs for {names}")));
    Ok(notes)
}

impl WaysIn {
    fn write_before(&self, position: usize, out: &mut Text) {
        for (own, step) in
            self.steps.iter().enumerate().filter(|(_, it)| it.leads_to == Some(position))
        {
            step.write(out);
            out.nested(|out| self.write_before(own, out));
        }
    }
}

impl Answer for WaysIn {
    fn render(&self, out: &mut Text) {
        if self.steps[0].is_requested {
            self.steps[0].write(out);
            out.nested(|out| self.write_before(0, out));
        } else {
            self.write_before(0, out);
        }
        if self.is_partial {
            out.line("(Common names: only nearby callers.)");
        }
    }
}
