//! Most subjects are compared alike: each snapshot is put into words, and the words are compared.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;

use super::change::REORDERED;
use super::{Action, Change, Kind, Side};

/// One thing that holds of a subject, such as `runs Acme\Cart::add`, and where it is declared.
pub type Part = (String, Place);

/// The parts of each subject, in order, by its name and by its area or theme.
#[derive(Default)]
pub struct Effects(BTreeMap<(String, Option<String>), Vec<Part>>);

impl Effects {
    /// A subject that is the same everywhere, and declared in one place.
    pub fn add(
        &mut self,
        subject: impl ToString,
        place: &Place,
        parts: impl IntoIterator<Item = Option<String>>,
    ) {
        let parts = parts.into_iter().flatten().map(|part| (part, place.clone()));
        self.0.entry((subject.to_string(), None)).or_default().extend(parts);
    }

    pub fn add_in(&mut self, subject: impl ToString, scope: impl ToString, parts: Vec<Part>) {
        if !parts.is_empty() {
            self.0.insert((subject.to_string(), Some(scope.to_string())), parts);
        }
    }
}

/// Puts the first side into words. The second is the one that it will be compared with.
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
    let mut changes: IndexMap<(&str, Vec<String>), Change> = IndexMap::new();
    for key @ (subject, scope) in before.0.keys().merge(after.0.keys()).dedup() {
        let [before, after] =
            [&before, &after].map(|it| it.0.get(key).map_or(&[][..], Vec::as_slice));
        let Some(delta) = Delta::between(before, after) else { continue };
        let change = delta.change(kind, subject);
        let change = changes.entry((subject, delta.details)).or_insert(change);
        change.scopes.extend(scope.clone());
    }
    let mut changes = changes.into_values().collect_vec();
    let is_everywhere = |scopes: &[String]| {
        Area::ALL.iter().all(|area| scopes.iter().any(|scope| scope == area.as_str()))
    };
    changes.iter_mut().filter(|it| is_everywhere(&it.scopes)).for_each(|it| it.scopes.clear());
    Ok(changes)
}

/// How one list of parts became another.
#[derive(Clone)]
pub struct Delta {
    pub action: Action,
    pub details: Vec<String>,
    pub place: Place,
}

impl Delta {
    pub fn between(old: &[Part], new: &[Part]) -> Option<Self> {
        let split = |these: &[Part], those: &[Part]| -> (Vec<Part>, Vec<Part>) {
            let those: BTreeSet<_> = those.iter().map(|(text, _)| text).collect();
            these.iter().cloned().partition(|(text, _)| those.contains(text))
        };
        let ((kept_before, gone), (kept, come)) = (split(old, new), split(new, old));
        let texts = |parts: &[Part]| parts.iter().map(|(text, _)| text.clone()).collect_vec();
        let moved = moved(&texts(&kept_before), &texts(&kept));
        let moved = moved.into_iter().map(|position| &kept[position]).collect_vec();

        let marked =
            |mark, parts: &[Part]| texts(parts).into_iter().map(move |it| format!("{mark} {it}"));
        let reordered = moved.iter().map(|(text, _)| format!("{REORDERED}{text}"));
        let (_, place) = come.first().or(moved.first().copied()).or(gone.first())?;
        Some(Self {
            action: match (old.is_empty(), new.is_empty()) {
                (true, _) => Action::Added,
                (_, true) => Action::Removed,
                _ => Action::Changed,
            },
            details: marked('-', &gone).chain(marked('+', &come)).chain(reordered).collect(),
            place: place.clone(),
        })
    }

    pub fn change(&self, kind: Kind, subject: impl ToString) -> Change {
        let change = Change::new(kind, self.action, subject, self.place.clone());
        Change { details: self.details.clone(), ..change }
    }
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
