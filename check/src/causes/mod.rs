//! One cause is one finding.

mod broken;
mod packages;

use magesnap_analysis::{Result, Shop};

use crate::finding::{Finding, MISSING_PACKAGE};
use crate::selection::Selection;

/// Leaves out what only follows from a broken file, and says each missing package once.
pub(crate) fn fold(shop: &Shop<'_>, found: &mut Vec<Finding>, selection: &Selection) -> Result<()> {
    broken::drop_consequences(shop, found, selection)?;
    packages::fold(shop, found, selection)?;
    fold_repeats(found);
    Ok(())
}

/// One declaration can fail for every class below it. `found` is in the order of its places.
fn fold_repeats(found: &mut Vec<Finding>) {
    const MAX_REPEATS: usize = 3;
    let all = std::mem::take(found);
    let is_alike = |a: &Finding, b: &Finding| {
        (&a.place, a.place.span, &a.rule, a.severity)
            == (&b.place, b.place.span, &b.rule, b.severity)
            && a.rule != MISSING_PACKAGE
    };
    for run in all.chunk_by(is_alike) {
        match run {
            [first, others @ ..] if run.len() > MAX_REPEATS => {
                let message = format!("{} (and {} more like it here)", first.message, others.len());
                found.push(Finding { message, ..first.clone() });
            }
            _ => found.extend_from_slice(run),
        }
    }
}
