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

const WIRING: &[Comparison] = &[
    subjects::plugins::compare,
    subjects::arguments::compare,
    subjects::modules::compare,
    subjects::modules::compare_order,
    subjects::entry_points::compare,
    subjects::schema::compare,
    subjects::storefront::compare,
];

/// Every change. What newly fails is for the rules to say, so no upgrade risk is high yet.
pub fn compare(old: &Shop<'_>, new: &Shop<'_>) -> Result<Vec<Change>> {
    run(&[WIRING, &[risks::find]].concat(), old, new)
}

/// The same without the risks of an upgrade.
pub fn compare_wiring(old: &Shop<'_>, new: &Shop<'_>) -> Result<Vec<Change>> {
    run(WIRING, old, new)
}

fn run(comparisons: &[Comparison], old: &Shop<'_>, new: &Shop<'_>) -> Result<Vec<Change>> {
    let (old, new) = (Side::new(old)?, Side::new(new)?);
    let found = comparisons.par_iter().map(|compare| compare(&old, &new));
    Ok(found.collect::<Result<Vec<_>>>()?.concat())
}
