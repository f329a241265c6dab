//! The entry points from which a class is reached.

use itertools::Itertools;
use magesnap_format::records::entry_point::EntryPoint;

use super::callers::CallSite;
use super::up::{self, Budget, Search};
use super::{Certainty, methods};
use crate::{MemberName, Result, Shop};

pub const COMMON_NAME: usize = 25;
const BUDGET: Budget = Budget {
    methods: 600,
    callers: usize::MAX,
    files: 200,
    files_per_method: COMMON_NAME,
    common_name: COMMON_NAME,
};

pub struct Reached {
    pub entry: EntryPoint,
    /// How many calls lie between it and the class.
    pub calls: u32,
    pub certainty: Certainty,
}

pub struct Reach {
    /// The nearest first.
    pub entry_points: Vec<Reached>,
    /// The calling methods that the bound left unvisited.
    pub unvisited: usize,
}

/// Starts from the class's own entry points, and from the sure ones of the sites that call it.
pub fn entry_points(shop: &Shop<'_>, class: &str, sites: &[CallSite]) -> Result<Reach> {
    let certainty = Certainty::Resolved;
    let own = methods::entry_points(shop, class)?.into_iter();
    let mut found = own.map(|entry| Reached { entry, calls: 0, certainty }).collect_vec();
    let sure = sites.iter().filter(|it| it.certainty == certainty && !it.module_off);
    let mut callers =
        sure.filter_map(|it| Some(MemberName::new(it.class.as_ref()?, &it.method))).unique();
    let visits = up::walk(shop, callers.by_ref().take(BUDGET.methods).collect(), BUDGET)?;
    let mut unvisited = callers.count();
    for visit in visits {
        unvisited += visit.callers_left + usize::from(visit.search == Search::Cut);
        let (calls, certainty) = (visit.distance + 1, visit.certainty);
        found.extend(visit.entry_points.into_iter().map(|entry| Reached {
            entry,
            calls,
            certainty,
        }));
    }
    let identity = |it: &Reached| (it.entry.kind, it.entry.name.clone(), it.entry.place.clone());
    Ok(Reach { entry_points: found.into_iter().unique_by(identity).collect(), unvisited })
}
