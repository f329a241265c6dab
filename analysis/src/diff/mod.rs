//! What changes in the running shop from one state to another.
//!
//! Only outcomes are compared, never the places or the text that they came from, so moving a
//! declaration or reformatting a file changes nothing.

mod change;
mod effects;
mod risks;
mod side;
mod subjects;

use rayon::prelude::*;

pub use self::change::{Action, Change, Detail, Kind, Reason, Relation, Severity};
use self::side::Side;
use crate::{Result, Shop};

type Comparison = fn(&Side<'_>, &Side<'_>) -> Result<Vec<Change>>;

const COMPARISONS: &[Comparison] = &[
    subjects::plugins::compare,
    subjects::arguments::compare,
    subjects::modules::compare,
    subjects::modules::compare_order,
    subjects::entry_points::compare,
    subjects::schema::compare,
    subjects::storefront::compare,
    subjects::findings::compare,
    risks::find,
];

/// Every change: those that touch the shop's own code and then the others, the most serious first.
pub fn compare(old: &Shop<'_>, new: &Shop<'_>) -> Result<Vec<Change>> {
    fn rank(it: &Change) -> impl Ord {
        (!it.touches_own_code, it.severity, it.kind, it.action, it.reason, &it.module, &it.subject)
    }
    let (old, new) = (Side::new(old)?, Side::new(new)?);
    let found = COMPARISONS.par_iter().map(|compare| compare(&old, &new));
    let mut changes = found.collect::<Result<Vec<_>>>()?.concat();
    changes.sort_by(|a, b| rank(a).cmp(&rank(b)));
    Ok(changes)
}
