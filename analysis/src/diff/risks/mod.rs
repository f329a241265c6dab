//! The shop's own customisations whose targets in other packages changed or vanished.

mod code;
mod customisation;
mod overrides;

use itertools::Itertools;

use super::change::Change;
use super::side::Side;
use crate::Result;

pub fn find(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let risks = [
        code::in_subclasses(old, new)?,
        code::in_preferences(old, new)?,
        code::in_plugins(old, new)?,
        overrides::in_themes(old, new)?,
        overrides::in_mixins(old, new)?,
    ];
    Ok(risks
        .into_iter()
        .flatten()
        .unique_by(|it| (it.subject.clone(), it.details.clone()))
        .collect())
}
