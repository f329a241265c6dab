//! Two states of a shop: what newly fails, and what differs in effect.
//!
//! The second state is a pull request, a release, an editor's buffer or a planned edit.

mod changes;
mod reach;

use foldhash::HashSet;
use magesnap_analysis::{Result, Shop};

pub use self::changes::differences;
use self::reach::Changed;
use crate::finding::Finding;
use crate::identity::{Identity, subtract};
use crate::run::{self};
use crate::selection::Selection;

/// The findings of `new` that `old` lacks or has as milder ones, anywhere in the shop.
pub fn newly_failing(old: &Shop<'_>, new: &Shop<'_>) -> Result<Vec<Finding>> {
    failing_after(old, new, &Changed::between(old, new)?)
}

/// The same at the cost of the change: the rules judge only the files that differ, and those that
/// name what does.
pub fn newly_failing_nearby(old: &Shop<'_>, new: &Shop<'_>) -> Result<Vec<Finding>> {
    let changed = Changed::between(old, new)?;
    let nearby = Selection::Within(Vec::from_iter(changed.reach(old, new)?));
    failing_among(old, new, &changed, &nearby)
}

fn failing_after(old: &Shop<'_>, new: &Shop<'_>, changed: &Changed<'_>) -> Result<Vec<Finding>> {
    let can_judge = old.snapshot.has_spans() && new.snapshot.has_spans();
    let selection = match can_judge {
        true => Selection::OwnAnd(changed.reach(old, new)?),
        false => Selection::Within(Vec::new()),
    };
    failing_among(old, new, changed, &selection)
}

fn failing_among(
    old: &Shop<'_>,
    new: &Shop<'_>,
    changed: &Changed<'_>,
    selection: &Selection,
) -> Result<Vec<Finding>> {
    let mut found = run::unfolded(new, selection, |_| true)?;
    if found.is_empty() {
        return Ok(found);
    }
    let gone = HashSet::from_iter(changed.gone());
    let faulty = HashSet::from_iter(found.iter().map(|it| it.place.file.as_str()));
    let known = run::unfolded(old, selection, |path| faulty.contains(path) || gone.contains(path))?;
    let (moved, stayed): (Vec<_>, Vec<_>) =
        known.iter().partition(|it| gone.contains(&*it.place.file));
    subtract(&mut found, stayed.iter().map(|it| (it.identity(), it.severity)), Finding::identity);
    let anywhere = |it: &Finding| Identity::new("", &it.rule, &it.message);
    subtract(&mut found, moved.iter().map(|it| (anywhere(it), it.severity)), anywhere);
    run::finished(new, found, &Selection::All)
}
