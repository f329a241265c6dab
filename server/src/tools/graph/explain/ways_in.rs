//! How a method comes to run: its callers and theirs, up to routes, events and plugins, and across
//! message queues.

use itertools::Itertools;
use magesnap_format::records::di::Mention;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use serde::Serialize;

use crate::answer::{Answer, Text, abridged, counted, is_stock, labels};
use magesnap_analysis::graph::up::{self, Budget, Search, Visit};
use magesnap_analysis::graph::{Certainty, EdgeKind, callers, methods};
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
const LISTED_CALLERS: usize = 3;
const LISTED_FURTHER: usize = 2;

/// The first step is the method itself.
#[derive(Serialize)]
pub struct WaysIn {
    steps: Vec<Caller>,
    /// Whether a method has so common a name that only some files were read for its callers.
    is_partial: bool,
    /// Only the direct callers and the steps that the configuration starts are written.
    #[serde(skip)]
    is_brief: bool,
}

#[derive(Default, Serialize)]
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
    /// The line of XML that starts it, if one does.
    #[serde(skip)]
    wired_at: Option<Place>,
    #[serde(flatten)]
    place: Place,
}

/// Beside a list of callers, there are none if nothing beyond those is known.
pub fn find(shop: &Shop<'_>, class: &str, method: &str, is_brief: bool) -> Result<Option<WaysIn>> {
    let Some(member) = shop.types.method(class, method)? else { return Ok(None) };
    let visits = up::walk(shop, vec![MemberName::new(class, method)], BUDGET)?;
    let is_partial = visits.iter().any(|visit| visit.search != Search::Complete);
    let steps = visits.into_iter().map(|visit| Caller::new(shop, visit, &member.place(), is_brief));
    let mut steps: Vec<_> = steps.try_collect()?;
    if is_brief {
        // The walk has no templates, and none of many callers.
        for site in callers::callers_of(shop, class, method, BUDGET.common_name)?.sites {
            let is_known =
                |it: &Caller| it.place.file == site.place.file && it.method == site.method;
            if site.certainty == Certainty::Resolved
                && !site.module_off
                && !site.is_mock
                && !steps[1..].iter().any(is_known)
            {
                steps.push(Caller {
                    class: site.class.unwrap_or_default(),
                    method: site.method,
                    leads_to: Some(0),
                    place: site.place,
                    ..Caller::default()
                });
            }
        }
    }
    let says_more =
        |step: &Caller| step.leads_to != Some(0) || step.by.is_some() || !step.notes.is_empty();
    let is_of_use = steps[0].is_requested || steps[1..].iter().any(says_more);
    let is_of_use = is_of_use || is_brief && (steps.len() > 1 || !steps[0].notes.is_empty());
    Ok(is_of_use.then_some(WaysIn { steps, is_partial, is_brief }))
}

impl Caller {
    fn new(shop: &Shop<'_>, visit: Visit, start: &Place, is_brief: bool) -> Result<Self> {
        let plugins = match methods::without_hook(&visit.method.name) {
            Some(_) => methods::plugin_declarations(shop, &visit.method.class)?,
            None => Vec::new(),
        };
        let mut notes = wiring(shop, &visit, &plugins)?;
        let mut is_requested = false;
        for route in visit.entry_points.iter().filter(|it| it.kind == Subject::Api) {
            for script in scripts::senders_of(shop, &route.name)? {
                notes.push(format!("called by the script {}", script.id));
                is_requested = true;
            }
        }
        if !visit.has_callers && notes.is_empty() && !is_brief {
            notes.push("no caller or configuration was found for it".to_owned());
        }
        if visit.callers_left > 0 && !is_brief {
            notes.push(format!("{} not followed", counted(visit.callers_left, "caller")));
        }
        let (leads_to, edge) = visit.leads_to.unzip();
        let by = edge.as_ref().and_then(|edge| match (edge.kind, edge.certainty) {
            (EdgeKind::Queue, _) => Some("through the queue"),
            (_, Certainty::Resolved) => None,
            _ => Some("perhaps, through a supertype"),
        });
        let entry_point = visit.entry_points.first().map(|it| &it.place);
        let wired_at = entry_point.or(plugins.first().map(|it| &it.place)).cloned();
        Ok(Self {
            wired_at,
            class: visit.method.class.into(),
            method: visit.method.name,
            leads_to,
            by,
            notes: notes.into_iter().unique().collect(),
            is_requested,
            place: edge.map_or_else(|| start.clone(), |edge| edge.place),
        })
    }

    /// A plugin has its line of `di.xml` too.
    fn write_declared(&self, out: &mut Text) {
        self.write(out);
        if let Some(place) = self.wired_at.as_ref().filter(|it| it.file.ends_with("di.xml")) {
            out.nested(|out| out.fact("declared", place));
        }
    }

    fn write(&self, out: &mut Text) {
        let remarks = self.by.into_iter().chain(self.notes.iter().map(String::as_str));
        let remarks = remarks.map(|it| format!("; {it}")).join("");
        let class = Some(self.class.as_str()).filter(|it| !it.is_empty());
        out.fact(labels::method(class, &self.method) + &remarks, &self.place);
    }
}

/// What the configuration says of the method. `plugins` declare its class as one.
fn wiring(shop: &Shop<'_>, visit: &Visit, plugins: &[Mention]) -> Result<Vec<String>> {
    let (MemberName { class, name }, mut notes) = (&visit.method, Vec::new());
    let chain = shop.di().chain(class, name, Area::Global)?;
    if let Some(call) = chain.iter().find(|call| call.hook.never_proceeds) {
        notes.push(format!("its body never runs, since {} does not proceed", call.plugin.class));
    }
    for target in methods::wrapped_by(shop, class, name)? {
        let owner = target.split_once("::").map(|(owner, _)| owner);
        let own = plugins.iter().filter(|it| Some(&*it.owner) == owner);
        let areas = own.map(|it| it.area).unique().collect_vec();
        notes.push(match areas.contains(&Area::Global) {
            true => format!("a plugin on {target}"),
            false => format!("a plugin on {target} in {}", areas.iter().join(" and ")),
        });
    }
    let names =
        abridged(visit.entry_points.iter().map(labels::entry_point).unique(), LISTED_ENTRY_POINTS);
    notes.extend((!names.is_empty()).then(|| format!("runs for {names}")));
    Ok(notes)
}

impl WaysIn {
    fn write_briefly(&self, out: &mut Text) {
        let (start, callers) = (&self.steps[0], &self.steps[1..]);
        if !start.notes.is_empty() {
            out.fact_or_line(start.notes.join("; "), start.wired_at.as_ref());
        }
        let (direct, further): (Vec<_>, Vec<_>) =
            callers.iter().partition(|it| it.leads_to == Some(0));
        let direct = direct
            .into_iter()
            .sorted_by_key(|it| (it.notes.is_empty(), is_stock(&it.place)))
            .collect_vec();
        out.short_section("called by:", &direct, LISTED_CALLERS, |out, step| {
            step.write_declared(out)
        });
        let wired = further.into_iter().filter(|it| it.wired_at.is_some()).collect_vec();
        out.short_section("further up:", &wired, LISTED_FURTHER, |out, it| it.write_declared(out));
    }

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
        if self.is_brief {
            return self.write_briefly(out);
        }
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
