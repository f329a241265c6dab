//! What a plan would change in a shop, beyond the names that it means to change.

use std::cmp::Reverse;
use std::collections::HashSet;

use itertools::Itertools;
use magesnap_analysis::Shop;
use magesnap_analysis::diff::{self, Change, Detail, Kind};
use magesnap_check::{Finding, newly_failing, newly_failing_nearby};
use regex::{Regex, RegexBuilder};

use crate::{Checkout, Plan, Result};

/// The world outside the code knows these by their names, which no edit may change.
const PUBLIC: [Kind; 8] = [
    Kind::Api,
    Kind::Column,
    Kind::Consumer,
    Kind::Cron,
    Kind::Graphql,
    Kind::Key,
    Kind::Route,
    Kind::Table,
];

/// The names whose change does not count.
#[derive(Default)]
pub struct Renamed(Option<Regex>);

/// Where new findings are looked for. Changes in effect are found anywhere.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Nowhere if Rector leaves the wiring untouched, and else nearby. It is for a look before a write.
    Preview,
    /// In the files that change, and in those that name their classes.
    Nearby,
    /// In all the shop's own code too, which takes seconds.
    Whole,
}

pub struct Verdict {
    pub failing: Vec<Finding>,
    pub changes: Vec<Change>,
}

impl Checkout<'_> {
    pub fn judge(&self, plan: &Plan, renamed: &Renamed, extent: Extent) -> Result<Verdict> {
        let after = self.after(plan)?;
        renamed.verdict(self.shop, &after.shop(self.shop.deadline.clone()), extent)
    }
}

impl Renamed {
    /// Each old name with its new one.
    pub fn new(pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        let names = pairs
            .into_iter()
            .flat_map(|(old, new)| [old.as_ref(), new.as_ref()].map(regex::escape));
        let pattern = names.sorted_by_key(|name| Reverse(name.len())).join("|");
        let built = RegexBuilder::new(&pattern).case_insensitive(true).build();
        Self(built.ok().filter(|_| !pattern.is_empty()))
    }

    pub(crate) fn verdict(
        &self,
        old: &Shop<'_>,
        new: &Shop<'_>,
        extent: Extent,
    ) -> Result<Verdict> {
        let (changes, failing) =
            rayon::join(|| diff::compare_wiring(old, new), || self.failing(old, new, extent));
        let (mut changes, failing) = (changes?, failing?);
        let all = HashSet::<_>::from_iter(changes.iter().flat_map(|it| self.effects(it)));
        changes.retain(|change| {
            let is_reordered = change.details.iter().any(|it| matches!(it, Detail::Reordered(_)));
            let lacks_twin = |(comes, effect): (bool, _)| !all.contains(&(!comes, effect));
            is_reordered || self.effects(change).into_iter().any(lacks_twin)
        });
        Ok(Verdict { failing, changes })
    }

    /// A finding that only cites a new name is no new one.
    fn failing(&self, old: &Shop<'_>, new: &Shop<'_>, extent: Extent) -> Result<Vec<Finding>> {
        let newly_failing = |old: &Shop<'_>, new: &Shop<'_>| match extent {
            Extent::Preview | Extent::Nearby => newly_failing_nearby(old, new),
            Extent::Whole => newly_failing(old, new),
        };
        let mut failing = newly_failing(old, new)?;
        if !failing.is_empty() && self.0.is_some() {
            let key = |it: &Finding| (it.rule.clone(), self.blanked(&it.identity().message));
            let mut gone = newly_failing(new, old)?.iter().map(key).counts();
            failing.retain(|finding| {
                let count = gone.get_mut(&key(finding)).filter(|count| **count > 0);
                count.map(|count| *count -= 1).is_none()
            });
        }
        Ok(failing)
    }

    /// What comes or goes, in each scope.
    fn effects(&self, change: &Change) -> Vec<(bool, String)> {
        let Change { kind, subject, details, scopes, .. } = change;
        let subject = if PUBLIC.contains(kind) { subject.clone() } else { self.blanked(subject) };
        let texts = details.iter().filter_map(|detail| match detail {
            Detail::Added(text) => Some((true, text)),
            Detail::Removed(text) => Some((false, text)),
            _ => None,
        });
        let scopes = scopes.iter().map(String::as_str).pad_using(1, |_| "").collect_vec();
        let effect = |((comes, text), scope): ((bool, &String), &str)| {
            (comes, format!("{kind:?} {subject} {scope} {}", self.blanked(text)))
        };
        texts.cartesian_product(scopes).map(effect).collect()
    }

    /// The words are sorted, since a new name has another place in a sorted list.
    fn blanked(&self, text: &str) -> String {
        let Some(names) = &self.0 else { return text.to_owned() };
        names.replace_all(text, "_").split([' ', ',']).sorted().join(" ")
    }
}
