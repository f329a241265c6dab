//! Most subjects are compared alike: each shop lists what holds of them, and the lists are compared.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;

use super::change::{Action, Change, Detail, Kind, Reason};
use super::side::Side;
use crate::Result;

/// One thing that holds of a subject, such as `runs Acme\Cart::add`, and where it is declared.
#[derive(Clone)]
pub struct Effect {
    pub text: String,
    pub place: Place,
    /// Why a change that brings it about deserves a look.
    pub reason: Option<Reason>,
}

impl Effect {
    pub fn new(text: impl Into<String>, place: &Place) -> Self {
        Self { text: text.into(), place: place.clone(), reason: None }
    }
}

/// The effects of each subject, in order, by its name and by its area or theme.
#[derive(Default)]
pub struct Effects(BTreeMap<(String, Option<String>), Vec<Effect>>);

impl Effects {
    /// Effects that are the same everywhere, and declared in one place.
    pub fn add(
        &mut self,
        subject: impl ToString,
        place: &Place,
        texts: impl IntoIterator<Item = Option<String>>,
    ) {
        let effects = texts.into_iter().flatten().map(|text| Effect::new(text, place));
        self.0.entry((subject.to_string(), None)).or_default().extend(effects);
    }

    pub fn push(&mut self, subject: impl ToString, effect: Effect) {
        self.0.entry((subject.to_string(), None)).or_default().push(effect);
    }

    pub fn add_in(&mut self, subject: impl ToString, scope: impl ToString, effects: Vec<Effect>) {
        if !effects.is_empty() {
            self.0.insert((subject.to_string(), Some(scope.to_string())), effects);
        }
    }
}

/// Lists the effects of the first side. The second is the one that it will be compared with.
pub type Describe = fn(&Side<'_>, &Side<'_>, &mut Effects) -> Result<()>;

/// A change that is alike in several areas or themes is given once.
pub fn compare(
    kind: Kind,
    describe: impl Fn(&Side<'_>, &Side<'_>, &mut Effects) -> Result<()>,
    old: &Side<'_>,
    new: &Side<'_>,
) -> Result<Vec<Change>> {
    let (mut before, mut after) = (Effects::default(), Effects::default());
    describe(old, new, &mut before)?;
    describe(new, old, &mut after)?;
    let mut changes = IndexMap::new();
    for key @ (subject, scope) in before.0.keys().merge(after.0.keys()).dedup() {
        let lists = [&before, &after].map(|it| it.0.get(key).map_or(&[][..], Vec::as_slice));
        let Some(change) = between(kind, subject, [old, new], lists) else { continue };
        let change = changes.entry((subject, change.details.clone())).or_insert(change);
        change.scopes.extend(scope.clone());
    }
    Ok(changes.into_values().update(forget_scopes_if_everywhere).collect())
}

pub fn forget_scopes_if_everywhere(change: &mut Change) {
    if Area::ALL.iter().all(|area| change.scopes.iter().any(|scope| scope == area.as_str())) {
        change.scopes.clear();
    }
}

/// How a subject's effects in the old shop became those in the new one.
pub fn between(
    kind: Kind,
    subject: &str,
    [old, new]: [&Side<'_>; 2],
    [before, after]: [&[Effect]; 2],
) -> Option<Change> {
    let [(kept_before, gone), (kept, come)] = [(before, after), (after, before)].map(|(a, b)| {
        let others: BTreeSet<_> = b.iter().map(|effect| &effect.text).collect();
        a.iter().partition::<Vec<_>, _>(|effect| others.contains(&effect.text))
    });
    let texts = |effects: &[&Effect]| effects.iter().map(|it| it.text.clone()).collect_vec();
    let moved = moved(&texts(&kept_before), &texts(&kept));
    let moved = moved.into_iter().map(|position| kept[position]).collect_vec();
    let present = || come.iter().chain(&moved);
    let cited = present().chain(&gone).next()?;

    let action = match (before.is_empty(), after.is_empty()) {
        (true, _) => Action::Added,
        (_, true) => Action::Removed,
        _ => Action::Changed,
    };
    let details = (texts(&gone).into_iter().map(Detail::Removed))
        .chain(texts(&come).into_iter().map(Detail::Added))
        .chain(texts(&moved).into_iter().map(Detail::Reordered));
    let is_cited_from_old = present().next().is_none();
    let side = if is_cited_from_old { old } else { new };
    let change = Change {
        is_cited_from_old,
        touches_own_code: gone.iter().any(|effect| old.owns(&effect.place.file))
            || present().any(|effect| new.owns(&effect.place.file)),
        ..side.change(kind, action, subject, &cited.place, details.collect())
    };
    Some(come.iter().find_map(|effect| effect.reason).into_iter().fold(change, Change::because))
}

/// The positions in `new` of the fewest items that must move to turn `old` into it.
pub fn moved(old: &[String], new: &[String]) -> Vec<usize> {
    differences(old, new).into_iter().flat_map(|(_, come)| come).collect()
}

/// Each run of `old` that gave way, with the run of `new` that took its place.
pub fn differences(old: &[String], new: &[String]) -> Vec<(Range<usize>, Range<usize>)> {
    let steps = similar::capture_diff_slices(similar::Algorithm::Myers, old, new);
    let others = steps.iter().filter(|step| step.tag() != similar::DiffTag::Equal);
    others.map(|step| (step.old_range(), step.new_range())).collect()
}

/// `label value`, if there is a value.
pub fn labelled(label: &str, value: Option<impl std::fmt::Display>) -> Option<String> {
    value.map(|value| format!("{label} {value}"))
}

/// `label a, b`, if there are any. Their order does not count.
pub fn listed(label: &str, values: &[String]) -> Option<String> {
    labelled(label, (!values.is_empty()).then(|| values.iter().sorted().join(", ")))
}
