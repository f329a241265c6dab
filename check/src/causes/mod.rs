//! One cause is one finding.

mod broken;
mod packages;

use magesnap_analysis::{Result, Shop};

pub(crate) use self::packages::MISSING_PACKAGE;
use crate::finding::Finding;
use crate::run::Selection;

/// Leaves out what only follows from a broken file, and says each missing package once.
pub(crate) fn fold(shop: &Shop<'_>, found: &mut Vec<Finding>, selection: &Selection) -> Result<()> {
    broken::drop_consequences(shop, found, selection)?;
    packages::fold(shop, found, selection)
}
