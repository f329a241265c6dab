//! Plugins and arguments are inherited, so one declaration may change thousands of types alike.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use foldhash::HashMap;
use indexmap::IndexMap;
use itertools::Itertools;
use magesnap_format::records::di::{DI, SETUPS, Setup};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;

use crate::Result;
use crate::diff::change::{Action, Change, Detail, Severity};
use crate::diff::effects;
use crate::diff::side::Side;

/// The old shop and the new one.
pub type Sides<'a> = [&'a Side<'a>; 2];

/// One of the things that types inherit.
pub trait Inherited {
    /// Types with equal keys have equal members, which are compared once for all of them.
    type Key: Eq + Hash;

    fn key(setup: &Setup) -> Self::Key;

    fn differing(sides: Sides<'_>, name: &str, area: Area) -> Result<Vec<Member>>;

    /// Whether a member that differs has any effect on this type.
    fn matters(_sides: Sides<'_>, _name: &str, _member: &Member) -> Result<bool> {
        Ok(true)
    }
}

/// Compares each configured name in each area.
pub fn compare<T: Inherited>(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    if old.shares(new, DI) {
        return Ok(Vec::new());
    }
    let (sides, none) = ([old, new], Setup::default());
    let mut known: HashMap<[T::Key; 2], Vec<Member>> = HashMap::default();
    let mut differences = Differences::default();
    let names = old.snapshot.keys(&SETUPS)?.into_iter().merge(new.snapshot.keys(&SETUPS)?);
    for name in names.dedup() {
        let rows = [old.snapshot.get(&SETUPS, name)?, new.snapshot.get(&SETUPS, name)?];
        let rows = rows.map(Option::unwrap_or_default);
        for &area in Area::ALL {
            let keys =
                rows.each_ref().map(|row| T::key(Setup::in_area(row, area).unwrap_or(&none)));
            let members = match known.entry(keys) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(T::differing(sides, name, area)?),
            };
            for member in members {
                if T::matters(sides, name, member)? {
                    differences.add(sides, name, area, member)?;
                }
            }
        }
    }
    Ok(differences.0.into_values().filter_map(Affected::into_change).collect())
}

/// A member of a type that differs: the chain of a method, or an argument.
pub struct Member {
    /// Its subject is the member's name.
    pub change: Change,
    /// The types for which the differing declarations were written.
    pub declared_for: Vec<String>,
}

/// Gathers the types and areas in which a member differs in the same way.
#[derive(Default)]
struct Differences(IndexMap<(String, Vec<Detail>, Place), Affected>);

struct Affected {
    change: Change,
    /// Each with whether it only inherits the difference, so that the others sort first.
    types: BTreeSet<(bool, String)>,
    areas: BTreeSet<Area>,
}

impl Differences {
    /// A type that comes or goes does so with all that it inherits, which is no news.
    fn add(&mut self, sides: Sides<'_>, name: &str, area: Area, member: &Member) -> Result<()> {
        let is_inherited = member.declared_for.iter().all(|declared| declared != name);
        let is_in_both = sides[0].has_type(name, area)? && sides[1].has_type(name, area)?;
        if is_inherited && !is_in_both {
            return Ok(());
        }
        let change = &member.change;
        let key = (change.subject.clone(), change.details.clone(), change.place.clone());
        let affected = self.0.entry(key).or_insert_with(|| Affected {
            change: change.clone(),
            types: BTreeSet::new(),
            areas: BTreeSet::new(),
        });
        affected.types.insert((is_inherited, name.to_owned()));
        affected.areas.insert(area);
        if is_in_both {
            affected.change.action = Action::Changed;
        }
        Ok(())
    }
}

impl Affected {
    fn into_change(self) -> Option<Change> {
        let Self { mut change, types, areas } = self;
        change.subject = format!("{}::{}", types.first()?.1, change.subject);
        change.severity =
            if change.action == Action::Changed { Severity::Medium } else { Severity::Low };
        change.details.extend((types.len() > 1).then(|| Detail::OtherTypes(types.len() - 1)));
        change.scopes = areas.iter().map(Area::to_string).collect();
        effects::forget_scopes_if_everywhere(&mut change);
        Some(change)
    }
}
