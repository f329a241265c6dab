//! The walk up: from methods to their callers and theirs, and across message queues.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use rayon::prelude::*;

use super::neighbours::Neighbours;
use super::{Certainty, Edge, EdgeKind, callers, methods, queue};
use crate::{MemberName, Result, Shop, Symbol};

/// A handler of more topics than this is a dispatcher, whose publishers tell nothing of it.
const MAX_TOPICS: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    /// The methods that are visited.
    pub methods: usize,
    /// The callers of a method with more than this are not visited.
    pub callers: usize,
    /// The files that are read, and those that are read for one method.
    pub files: usize,
    pub files_per_method: usize,
    /// A name that more files call is sought only among the [`Neighbours`] of its class.
    pub common_name: usize,
}

/// A method that the walk has come to.
pub struct Visit {
    pub method: MemberName,
    /// The position of the visit that it leads to, and how it does. A start has none.
    pub leads_to: Option<(usize, Edge)>,
    /// How many edges lie between it and its start, and the least sure of them.
    pub distance: u32,
    pub certainty: Certainty,
    /// Where the configuration starts this very method.
    pub entry_points: Vec<EntryPoint>,
    pub search: Search,
    /// Whether anything was found that leads to it.
    pub has_callers: bool,
    /// The callers that the budget had no room for.
    pub callers_left: usize,
}

/// Which files were read for the callers of a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Search {
    Complete,
    Neighbours,
    /// The budget allowed only some of them, or none.
    Cut,
}

/// The starts, and then all that leads to them, the nearest first. Each method comes once.
pub fn walk(shop: &Shop<'_>, starts: Vec<MemberName>, budget: Budget) -> Result<Vec<Visit>> {
    let mut seen = HashSet::from_iter(starts.iter().cloned());
    let mut visits = starts.into_iter().map(Visit::new).collect_vec();
    let mut planner = Planner::default();
    let mut level = 0..visits.len();
    while !level.is_empty() {
        shop.check_time()?;
        let plans = visits[level.clone()].iter_mut().map(|visit| planner.plan(shop, visit, budget));
        let files: Vec<_> = plans.try_collect()?;
        let searches = visits[level.clone()].par_iter().zip(&files);
        let found = searches.map(|(visit, files)| edges_into(shop, visit, files));
        for (position, mut edges) in level.clone().zip(found.collect::<Result<Vec<_>>>()?) {
            let room = budget.callers.min(budget.methods.saturating_sub(visits.len()));
            let visit = &mut visits[position];
            visit.has_callers = !edges.is_empty();
            edges.retain(|(caller, _)| !seen.contains(caller));
            if edges.len() > room {
                visit.callers_left = edges.len();
                continue;
            }
            let (distance, certainty) = (visit.distance + 1, visit.certainty);
            seen.extend(edges.iter().map(|(caller, _)| caller.clone()));
            visits.extend(edges.into_iter().map(|(caller, edge)| Visit {
                distance,
                certainty: certainty.max(edge.certainty),
                leads_to: Some((position, edge)),
                ..Visit::new(caller)
            }));
        }
        level = level.end..visits.len();
    }
    Ok(visits)
}

impl Visit {
    fn new(method: MemberName) -> Self {
        Self {
            method,
            leads_to: None,
            distance: 0,
            certainty: Certainty::Resolved,
            entry_points: Vec::new(),
            search: Search::Complete,
            has_callers: false,
            callers_left: 0,
        }
    }
}

/// The methods that publish to its topics or call it, each with its first edge.
fn edges_into(
    shop: &Shop<'_>,
    visit: &Visit,
    files: &[FileRef<'_>],
) -> Result<Vec<(MemberName, Edge)>> {
    let edge = |class: Option<String>, method: String, kind, certainty, place| {
        let caller = MemberName::new(&class?, &method);
        let (from, to) = (Symbol::Method(caller.clone()), Symbol::Method(visit.method.clone()));
        Some((caller, Edge { from, to, kind, certainty, place }))
    };
    let mut edges = Vec::new();
    for topic in visit.entry_points.iter().filter(|it| it.kind == Subject::Topic).take(MAX_TOPICS) {
        for it in queue::publications(shop, &topic.name)? {
            edges.extend(edge(it.class, it.method, EdgeKind::Queue, Certainty::Resolved, it.place));
        }
    }
    let MemberName { class, name } = &visit.method;
    let mut sites = callers::calls_in(shop, files, Some(class), &[name])?;
    sites.retain(|site| !site.module_off);
    // A member of a pool is called only through its interface, so such calls count if there are no others.
    let is_sure = sites.iter().any(|site| site.certainty == Certainty::Resolved);
    let certainty = if is_sure { Certainty::Resolved } else { Certainty::Supertype };
    for it in sites.into_iter().filter(|site| site.certainty == certainty) {
        edges.extend(edge(it.class, it.method, EdgeKind::Call, certainty, it.place));
    }
    Ok(edges.into_iter().unique_by(|(caller, _)| caller.clone()).collect())
}

/// Shares out the files of a budget, and keeps what it has looked up. Many callers share a class.
#[derive(Default)]
struct Planner<'a> {
    files_read: usize,
    entry_points: HashMap<String, Vec<EntryPoint>>,
    neighbours: HashMap<String, Neighbours<'a>>,
}

impl<'a> Planner<'a> {
    /// Notes the entry points of a visit, and gives the files in which to seek its callers.
    fn plan(
        &mut self,
        shop: &Shop<'a>,
        visit: &mut Visit,
        budget: Budget,
    ) -> Result<Vec<FileRef<'a>>> {
        let (class, method) = (&*visit.method.class, &visit.method.name);
        if !self.entry_points.contains_key(class) {
            self.entry_points.insert(class.to_owned(), methods::entry_points(shop, class)?);
        }
        let own =
            self.entry_points[class].iter().filter(|it| it.method.eq_ignore_ascii_case(method));
        visit.entry_points = own.cloned().collect();
        if self.files_read >= budget.files {
            visit.search = Search::Cut;
            return Ok(Vec::new());
        }
        let mut files = callers::files_calling(shop, Some(class), method)?;
        if files.len() > budget.common_name {
            if !self.neighbours.contains_key(class) {
                self.neighbours.insert(class.to_owned(), Neighbours::new(shop, class)?);
            }
            self.neighbours[class].narrow(&mut files);
            visit.search = Search::Neighbours;
        }
        if files.len() > budget.files_per_method {
            files.truncate(budget.files_per_method);
            visit.search = Search::Cut;
        }
        self.files_read += files.len().max(1);
        Ok(files)
    }
}
