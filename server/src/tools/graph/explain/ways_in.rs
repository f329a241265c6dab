//! How a method comes to run: its callers and theirs, up to routes, events and plugins, and across
//! message queues.

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use serde::Serialize;

use crate::answer::{Answer, Text, counted};
use crate::graph::callers::Match;
use crate::graph::nearby::{self, Callers};
use crate::graph::{methods, queue};
use crate::tools::storefront::find_js::senders;
use crate::tools::wiring::di::di;
use magesnap_analysis::{Result, Shop};

const MOST_STEPS: usize = 24;
/// A method with more callers than this is a way in for too much to follow.
const MOST_CALLERS: usize = 5;
const MOST_ENTRY_POINTS: usize = 3;
const MOST_FILES: usize = 40;

/// The first step is the method itself.
#[derive(Serialize)]
pub struct WaysIn {
    steps: Vec<Step>,
    /// Whether a method has so common a name that only some files were read for its callers.
    is_partial: bool,
}

#[derive(Serialize)]
struct Step {
    class: String,
    method: String,
    /// The position of the step that it leads to.
    leads_to: Option<usize>,
    /// How it does, unless that is by a plain call.
    by: Option<String>,
    notes: Vec<String>,
    /// Whether a script calls its route, which no other part of the answer tells.
    #[serde(skip)]
    is_requested: bool,
    #[serde(flatten)]
    place: Place,
}

/// There are none if nothing beyond the direct callers is known.
pub fn of(shop: &Shop<'_>, class: &str, method: &str) -> Result<Option<WaysIn>> {
    let Some(member) = shop.types.method(class, method)? else { return Ok(None) };
    let mut steps = vec![Step::new(class, method, None, member.place())];
    let mut seen = HashSet::from_iter([steps[0].key()]);
    let (mut next, mut is_partial) = (0, false);
    while next < steps.len() {
        shop.check_time()?;
        let room = MOST_CALLERS.min(MOST_STEPS - steps.len());
        let step = &mut steps[next];
        let mut earlier = step.read_wiring(shop)?;
        let (callers, is_narrowed) = step.callers(shop)?;
        earlier.extend(callers);
        is_partial |= is_narrowed;
        if earlier.is_empty() && step.notes.is_empty() {
            step.notes.push("no caller or configuration was found for it".to_owned());
        }
        earlier.retain(|it| !seen.contains(&it.key()));
        if earlier.len() > room {
            step.notes.push(format!("{} not followed", counted(earlier.len(), "caller")));
            earlier.clear();
        }
        seen.extend(earlier.iter().map(Step::key));
        steps.extend(earlier.into_iter().map(|step| Step { leads_to: Some(next), ..step }));
        next += 1;
    }
    let says_more =
        |step: &Step| step.leads_to != Some(0) || step.by.is_some() || !step.notes.is_empty();
    let is_telling = steps[0].is_requested || steps[1..].iter().any(says_more);
    Ok(is_telling.then_some(WaysIn { steps, is_partial }))
}

impl Step {
    fn new(class: &str, method: &str, by: Option<String>, place: Place) -> Self {
        let (class, method) = (class.to_owned(), method.to_owned());
        Self { class, method, leads_to: None, by, notes: Vec::new(), is_requested: false, place }
    }

    fn key(&self) -> (String, String) {
        (self.class.clone(), self.method.clone())
    }

    fn write(&self, out: &mut Text) {
        let remarks = self.by.iter().chain(&self.notes).map(|it| format!("; {it}")).join("");
        out.fact(methods::label(Some(&self.class), &self.method) + &remarks, &self.place);
    }

    /// Notes what the configuration says of the method, and gives those that publish to its topics.
    fn read_wiring(&mut self, shop: &Shop<'_>) -> Result<Vec<Self>> {
        let (mut notes, mut publishers) = (Vec::new(), Vec::new());
        let Self { class, method, .. } = &*self;
        let chain = di(shop).chain(class, method, Area::Global)?;
        if let Some(call) = chain.iter().find(|call| call.hook.never_proceeds) {
            notes
                .push(format!("its body never runs, since {} does not proceed", call.plugin.class));
        }
        let wrapped = methods::wrapped_by(shop, class, method)?;
        notes.extend(wrapped.iter().map(|target| format!("a plugin on {target}")));
        let entries = methods::entry_points_at(shop, class, method)?;
        let mut names = entries.iter().map(methods::describe).unique().collect_vec();
        if names.len() > MOST_ENTRY_POINTS {
            let more = names.split_off(MOST_ENTRY_POINTS).len();
            names.push(format!("{more} more"));
        }
        notes.extend((!names.is_empty()).then(|| format!("runs for {}", names.join(", "))));
        for route in entries.iter().filter(|it| it.kind == Subject::Api) {
            for script in senders::of(shop, &route.name)? {
                notes.push(format!("called by the script {}", script.id));
                self.is_requested = true;
            }
        }
        for topic in entries.iter().filter(|it| it.kind == Subject::Topic).take(MOST_ENTRY_POINTS) {
            for it in queue::publications(shop, &topic.name)? {
                let by = Some("through the queue".to_owned());
                publishers
                    .extend(it.class.map(|class| Self::new(&class, &it.method, by, it.place)));
            }
        }
        self.notes = notes.into_iter().unique().collect();
        Ok(publishers)
    }

    /// A member of a pool is called only through its interface, so such calls count if there are no others.
    fn callers(&self, shop: &Shop<'_>) -> Result<(Vec<Self>, bool)> {
        let Callers { mut sites, is_partial } =
            nearby::callers_of(shop, &self.class, &self.method, MOST_FILES)?;
        sites.retain(|site| {
            !site.module_off && [Match::Resolved, Match::Supertype].contains(&site.certainty)
        });
        let is_sure = sites.iter().any(|site| site.certainty == Match::Resolved);
        let sites = sites.into_iter().filter(|site| !is_sure || site.certainty == Match::Resolved);
        let by = (!is_sure).then(|| "perhaps, through a supertype".to_owned());
        let steps =
            sites.filter_map(|it| Some(Self::new(&it.class?, &it.method, by.clone(), it.place)));
        Ok((steps.unique_by(Self::key).collect(), is_partial))
    }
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
        out.line("Each line calls the one that it is indented under. Run explain on one to go on.");
        if self.is_partial {
            out.line(format_args!(
                "A name that over {MOST_FILES} files call was sought only where its class is named or \
                 injected; find_callers reads them all."
            ));
        }
        if self.steps[0].is_requested {
            self.steps[0].write(out);
            out.nested(|out| self.write_before(0, out));
        } else {
            self.write_before(0, out);
        }
    }
}
