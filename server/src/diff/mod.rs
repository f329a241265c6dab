//! What changes in the running shop from one snapshot to another.
//!
//! Only outcomes are compared, never the places or the text that they came from, so moving a
//! declaration or reformatting a file changes nothing.

mod change;
mod effects;
mod markdown;
mod report;
mod risks;
mod subjects;

use magesnap_format::records::component::{ByFolder, Component};
use magesnap_format::records::file::Area;
use magesnap_format::{Result, Role, Scope, Snapshot};
use magesnap_lookup::design::Design;
use magesnap_lookup::di::Di;
use magesnap_lookup::types::Types;
use rayon::prelude::*;

pub use self::change::{Action, Change, Kind, Severity};
pub use self::report::{Entry, Report};
use crate::answer::Page;

type Comparison = fn(&Side<'_>, &Side<'_>) -> Result<Vec<Change>>;

const COMPARISONS: &[Comparison] = &[
    subjects::plugins::compare,
    subjects::arguments::compare,
    subjects::modules::compare,
    subjects::modules::compare_order,
    subjects::entry_points::compare,
    subjects::schema::compare,
    subjects::storefront::compare,
    subjects::findings::compare,
    risks::find,
];

/// Every change, the most serious first.
pub fn compare(old: &Snapshot, new: &Snapshot) -> Result<Report> {
    let (old, new) = (Side::new(old)?, Side::new(new)?);
    let found = COMPARISONS.par_iter().map(|compare| compare(&old, &new));
    let mut changes = found.collect::<Result<Vec<_>>>()?.concat();
    for change in changes.iter_mut().filter(|change| change.kind != Kind::Module) {
        let side = if change.is_cited_from_old() { &old } else { &new };
        change.module = side.holder(&change.place.file).map(|it| it.name.clone());
    }
    changes.sort_by(|a, b| a.rank().cmp(&b.rank()));
    Ok(Report { page: Page::whole(changes) })
}

/// One of the two snapshots.
struct Side<'a> {
    snapshot: &'a Snapshot,
    types: Types<'a>,
    by_folder: ByFolder<'a>,
}

impl<'a> Side<'a> {
    fn new(snapshot: &'a Snapshot) -> Result<Self> {
        let by_folder = snapshot.components()?.by_folder();
        Ok(Self { snapshot, types: Types::new(snapshot, Scope::Production), by_folder })
    }

    fn di(&self) -> Di<'_> {
        Di::new(self.snapshot, &self.types)
    }

    fn holder(&self, path: &str) -> Option<&'a Component> {
        self.by_folder.holding(path)
    }

    fn owns(&self, path: &str) -> bool {
        self.holder(path).is_some_and(|component| component.own)
    }

    /// Whether the shop can build the name: as a virtual type, or as a class of a module that is on.
    fn has_type(&self, name: &str, area: Area) -> Result<bool> {
        Ok(match self.types.entry(name)? {
            Some(entry) => self.holder(&entry.file).is_none_or(|component| component.enabled),
            None => self.di().setup(name, area)?.base.is_some(),
        })
    }

    /// Each design that both shops have, as this one and as the other has it.
    fn shared_designs<'b>(&self, other: &Side<'b>) -> Result<Vec<(Design<'a>, Design<'b>)>> {
        let mut others = Design::all(other.snapshot)?;
        let paired = Design::all(self.snapshot)?.into_iter().filter_map(|design| {
            let position = others.iter().position(|other| other.key() == design.key())?;
            Some((design, others.swap_remove(position)))
        });
        Ok(paired.collect())
    }

    /// Blobs are named by their content, so an equal name spares a comparison.
    fn shares(&self, other: &Self, role: Role) -> bool {
        let blob = |side: &Self| side.snapshot.manifest().blobs().find(|blob| blob.is(role));
        blob(self).is_some() && blob(self) == blob(other)
    }
}
