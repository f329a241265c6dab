//! Plugins and arguments are inherited, so one declaration may change thousands of types alike.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::di::{DI, SETUPS, Setup};
use magesnap_format::records::file::Area;

use super::effects::Delta;
use super::{Action, Change, Kind, Severity, Side};
use crate::answer::counted;

/// Visits each configured name in each area, with what the old and the new shop hold for it.
pub fn for_each_setup(
    old: &Side<'_>,
    new: &Side<'_>,
    mut visit: impl FnMut(&str, Area, [&Setup; 2]) -> Result<()>,
) -> Result<()> {
    if old.shares(new, DI) {
        return Ok(());
    }
    let (before, after, none) =
        (old.snapshot.keys(&SETUPS)?, new.snapshot.keys(&SETUPS)?, Setup::default());
    for name in before.into_iter().merge(after).dedup() {
        let both = [old.snapshot.get(&SETUPS, name)?, new.snapshot.get(&SETUPS, name)?];
        let both = both.map(Option::unwrap_or_default);
        for &area in Area::ALL {
            let setups = both.each_ref().map(|row| Setup::in_area(row, area).unwrap_or(&none));
            visit(name, area, setups)?;
        }
    }
    Ok(())
}

/// A member of a type that differs: the chain of a method, or an argument.
pub struct Member {
    pub name: String,
    pub delta: Delta,
    /// The types for which the differing declarations were written.
    pub declared_for: Vec<String>,
}

/// Gathers the types and areas in which a member differs in the same way.
#[derive(Default)]
pub struct Spread(IndexMap<(String, Vec<String>, String), Reach>);

struct Reach {
    delta: Delta,
    /// Those for which it was declared sort first.
    types: BTreeSet<(bool, String)>,
    areas: BTreeSet<Area>,
}

impl Spread {
    /// A type that comes or goes does so with all that it inherits, which is no news.
    pub fn add(
        &mut self,
        sides: [&Side<'_>; 2],
        name: &str,
        area: Area,
        member: &Member,
    ) -> Result<()> {
        let is_inherited = member.declared_for.iter().all(|declared| declared != name);
        let is_in_both = sides[0].has_type(name, area)? && sides[1].has_type(name, area)?;
        if is_inherited && !is_in_both {
            return Ok(());
        }
        let Member { name: member_name, delta, .. } = member;
        let key = (member_name.clone(), delta.details.clone(), delta.place.to_string());
        let (types, areas) = Default::default();
        let reach = self.0.entry(key).or_insert(Reach { delta: delta.clone(), types, areas });
        reach.types.insert((is_inherited, name.to_owned()));
        reach.areas.insert(area);
        if is_in_both {
            reach.delta.action = Action::Changed;
        }
        Ok(())
    }

    pub fn changes(self, kind: Kind) -> Vec<Change> {
        let change = |((member, ..), reach): ((String, _, _), Reach)| {
            let (_, first) = reach.types.first()?;
            let mut change = reach.delta.change(kind, format_args!("{first}::{member}"));
            if change.action != Action::Changed {
                change.severity = Severity::Low;
            }
            if reach.types.len() > 1 {
                change
                    .details
                    .push(format!("likewise for {}", counted(reach.types.len() - 1, "other type")));
            }
            Some(change.in_areas(reach.areas.into_iter()))
        };
        self.0.into_iter().filter_map(change).collect()
    }
}
