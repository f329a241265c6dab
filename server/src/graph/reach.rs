//! The entry points from which a class is reached, found by going up from caller to caller.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::entry_point::EntryPoint;
use rayon::prelude::*;
use serde::Serialize;

use super::callers::{self, Match, Site};
use super::methods;
use super::nearby::Neighbours;
use magesnap_analysis::{Result, Shop};

/// A name that more files call is looked for only in the files that name the class.
pub const COMMON_NAME: usize = 25;
const MAX_FILES: usize = 200;
const MAX_METHODS: usize = 600;

#[derive(Serialize)]
pub struct Reached {
    #[serde(flatten)]
    pub entry: EntryPoint,
    /// How many calls lie between it and the class.
    pub calls: u32,
}

#[derive(Serialize)]
pub struct Reach {
    /// The nearest first.
    pub entry_points: Vec<Reached>,
    /// The calling methods that the bound left unvisited.
    pub unvisited: usize,
}

/// Starts from the class's own entry points, and from the sites that call it.
pub fn entry_points(shop: &Shop<'_>, class: &str, sites: &[Site]) -> Result<Reach> {
    let own = methods::entry_points(shop, class)?.into_iter();
    let mut found = own.map(|entry| Reached { entry, calls: 0 }).collect_vec();
    let mut ascent = Ascent::default();
    let (mut level, mut calls) = (ascent.admit(sites), 1);
    while !level.is_empty() {
        let mut searches = Vec::new();
        for caller in &level {
            let entries = ascent.entry_points(shop, caller)?;
            found.extend(entries.into_iter().map(|entry| Reached { entry, calls }));
            searches.extend(ascent.files_to_read(shop, caller)?.map(|files| (caller, files)));
        }
        let above = searches.par_iter().map(|(Caller { class, method }, files)| {
            callers::of_method(shop, files, Some(class), method)
        });
        let above: Vec<_> = above.collect::<Result<_>>()?;
        (level, calls) = (ascent.admit(above.iter().flatten()), calls + 1);
    }
    let identity = |it: &Reached| (it.entry.kind, it.entry.name.clone(), it.entry.place.clone());
    let entry_points = found.into_iter().unique_by(identity).collect();
    Ok(Reach { entry_points, unvisited: ascent.unvisited })
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Caller {
    class: String,
    method: String,
}

/// What the way up has spent, and what it has looked up. Many callers share a class.
#[derive(Default)]
struct Ascent<'a> {
    seen: HashSet<Caller>,
    files_read: usize,
    unvisited: usize,
    entry_points: HashMap<String, Vec<EntryPoint>>,
    neighbours: HashMap<String, Neighbours<'a>>,
}

impl<'a> Ascent<'a> {
    /// The methods that hold the sure calls among `sites`, as far as they are new and within bounds.
    fn admit<'s>(&mut self, sites: impl IntoIterator<Item = &'s Site>) -> Vec<Caller> {
        let room = MAX_METHODS.saturating_sub(self.seen.len());
        let live = sites.into_iter().filter(|it| it.certainty == Match::Resolved && !it.module_off);
        let mut callers = live
            .filter_map(|it| Some(Caller { class: it.class.clone()?, method: it.method.clone() }))
            .filter(|caller| self.seen.insert(caller.clone()))
            .collect_vec();
        self.unvisited += callers.len().saturating_sub(room);
        callers.truncate(room);
        callers
    }

    fn entry_points(&mut self, shop: &Shop<'_>, caller: &Caller) -> Result<Vec<EntryPoint>> {
        let Caller { class, method } = caller;
        if !self.entry_points.contains_key(class) {
            self.entry_points.insert(class.clone(), methods::entry_points(shop, class)?);
        }
        let entries = self.entry_points[class].iter();
        Ok(entries.filter(|it| it.method.eq_ignore_ascii_case(method)).cloned().collect())
    }

    /// The files in which to seek the callers of a caller, unless enough have been read.
    fn files_to_read(
        &mut self,
        shop: &Shop<'a>,
        caller: &Caller,
    ) -> Result<Option<Vec<FileRef<'a>>>> {
        let Caller { class, method } = caller;
        if self.files_read >= MAX_FILES {
            self.unvisited += 1;
            return Ok(None);
        }
        let mut files = callers::files_calling(shop, Some(class), method)?;
        if files.len() > COMMON_NAME {
            if !self.neighbours.contains_key(class) {
                self.neighbours.insert(class.clone(), Neighbours::naming(shop, class)?);
            }
            self.neighbours[class].narrow(&mut files);
        }
        self.unvisited += usize::from(files.len() > COMMON_NAME);
        files.truncate(COMMON_NAME);
        self.files_read += files.len().max(1);
        Ok(Some(files))
    }
}
