//! Holds back each file whose change would alter the wiring or make something fail.

use itertools::Itertools;
use magesnap_analysis::diff::{self, Detail};
use magesnap_analysis::edit::Edit;
use magesnap_analysis::paths::is_within;
use magesnap_analysis::words::abridged;
use magesnap_check::Severity;

use super::parameters::{self, RenamedParameter};
use super::patch::patched;
use super::report::{FileDiff, NOT_UTF8};
use super::{signatures, wiring};
use crate::{Cause, Checkout, Error, Extent, Plan, Renamed, Result};

/// Of one file's reasons to be held back.
const MAX_REASONS: usize = 3;

/// What Rector would do to one file.
#[derive(Default)]
pub struct Change {
    pub path: String,
    /// The classes of Rector's rules.
    pub rules: Vec<String>,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    pub(super) renamed: Vec<RenamedParameter>,
    pub held_back: Option<String>,
    /// Those in other files that it needs.
    edits: Vec<Edit>,
    classes: Vec<String>,
    leaves_wiring_untouched: bool,
}

impl Change {
    pub(super) fn new(
        checkout: Checkout<'_>,
        path: Result<String>,
        diff: FileDiff,
    ) -> Result<Self> {
        let mut change = Self { path: diff.file, rules: diff.applied_rectors, ..Self::default() };
        match path.and_then(|path| change.read(checkout, path, &diff.diff)) {
            Err(Error::Refused(refusal)) => change.held_back = Some(refusal.message),
            other => other?,
        }
        Ok(change)
    }

    fn read(&mut self, checkout: Checkout<'_>, path: String, diff: &str) -> Result<()> {
        let file = checkout.shop.snapshot.file(&path)?;
        let is_foreign = || ["vendor", "generated"].iter().any(|folder| is_within(&path, folder));
        let is_own = file.map_or_else(|| !is_foreign(), |file| file.class.own);
        (self.before, self.path) = (checkout.bytes(&path)?, path);
        if !is_own {
            return Cause::Dependency.refuse("it is not the shop's own code");
        }
        let is_known = file.is_none_or(|file| !file.is_comparable() || file.was(&self.before));
        let Some(after) = patched(&self.before, diff).filter(|_| is_known) else {
            // Rector's parallel jobs drop such bytes from their diffs.
            return Cause::Files.refuse(match str::from_utf8(&self.before) {
                Ok(_) => "it has changed since it was read; try again",
                Err(_) => NOT_UTF8,
            });
        };
        self.after = after;
        let [before, after] = [&self.before, &self.after].map(|it| parameters::types_in(it));
        for was in &before {
            let Some(is) = after.iter().find(|it| it.name == was.name) else { continue };
            signatures::ensure_kept(checkout.shop, &self.path, [was, is])?;
            self.renamed.extend(parameters::renamed(checkout.shop, [was, is])?);
        }
        self.leaves_wiring_untouched = wiring::is_untouched(checkout.shop, &before, &after)?;
        self.classes = before.into_iter().map(|class| class.name).collect();
        for renamed @ RenamedParameter { old, new, .. } in &self.renamed {
            self.edits.extend(renamed.edits(checkout).or_else(|error| match error {
                Error::Refused(it) => {
                    it.cause.refuse(format!("it renames `${old}` to `${new}`, but {}", it.message))
                }
                other => Err(other),
            })?);
        }
        Ok(())
    }

    fn is_named_in(&self, reason: &str) -> bool {
        let is_name =
            |after: &str| after.starts_with(|it: char| it.is_alphanumeric() || it == '\\');
        let names = self.classes.iter().chain([&self.path]);
        names.flat_map(|name| reason.split(name).skip(1)).any(|after| !is_name(after))
    }
}

/// Judges all changes at once, and parts of them only if that fails. Gives the plan of those that pass.
pub fn settle(checkout: Checkout<'_>, changes: &mut [Change], extent: Extent) -> Result<Plan> {
    let (mut passed, mut plan) = (Vec::new(), Plan::default());
    let mut pending = vec![changes.iter().positions(|it| it.held_back.is_none()).collect_vec()];
    while let Some(batch) = pending.pop() {
        if batch.is_empty() {
            continue;
        }
        let tried = passed.iter().chain(&batch).map(|at| &changes[*at]).collect_vec();
        let reasons = match judged(checkout, &tried, extent) {
            Ok((sound, reasons)) if reasons.is_empty() => {
                passed.extend(batch);
                plan = sound;
                continue;
            }
            Ok((_, reasons)) => reasons,
            Err(Error::Refused(refusal)) => vec![refusal.message],
            Err(other) => return Err(other),
        };
        if let [only] = batch[..] {
            changes[only].held_back = Some(abridged(reasons, MAX_REASONS));
            continue;
        }
        let is_suspect = |at: &usize| reasons.iter().any(|it| changes[*at].is_named_in(it));
        let (suspects, others): (Vec<_>, Vec<_>) = batch.iter().copied().partition(is_suspect);
        // The last is judged first, so a suspect meets the changes that it may depend on.
        if suspects.is_empty() {
            pending.extend(batch.rchunks(batch.len().div_ceil(2)).map(<[_]>::to_vec));
        } else {
            pending.extend(suspects.into_iter().rev().map(|at| vec![at]).chain([others]));
        }
    }
    Ok(plan)
}

/// With what speaks against it.
fn judged(
    checkout: Checkout<'_>,
    changes: &[&Change],
    extent: Extent,
) -> Result<(Plan, Vec<String>)> {
    let mut plan = checkout.plan(&changes.iter().flat_map(|it| it.edits.clone()).collect_vec())?;
    for Change { path, before, after, .. } in changes {
        if plan.rewrites(path) {
            let reason =
                format!("{path} would have to follow a parameter, and Rector changes it too");
            return Cause::Entangled.refuse(reason);
        }
        plan.replace(path, before.clone(), after.clone());
    }
    if extent == Extent::Preview && changes.iter().all(|it| it.leaves_wiring_untouched) {
        return Ok((plan, Vec::new()));
    }
    let followed = changes.iter().filter(|it| !it.edits.is_empty()).flat_map(|it| &it.renamed);
    let verdict =
        checkout.judge(&plan, &Renamed::new(followed.map(|it| (&it.old, &it.new))), extent)?;
    let failing = verdict.failing.iter().filter(|it| it.severity != Severity::Note);
    let failing = failing.map(|it| format!("{} ({} at {})", it.message, it.rule, it.place));
    Ok((plan, verdict.changes.iter().map(described).chain(failing).collect()))
}

fn described(change: &diff::Change) -> String {
    let effects = change.details.iter().filter_map(|detail| match detail {
        Detail::Removed(effect) => Some(format!("lose `{effect}`")),
        Detail::Added(effect) => Some(format!("gain `{effect}`")),
        Detail::Reordered(effect) => Some(format!("have `{effect}` in another order")),
        _ => None,
    });
    format!("{} would {} ({})", change.subject, effects.format(" and "), change.place)
}
