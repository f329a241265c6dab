//! What changes in the running shop from one snapshot to another.
//!
//! Only outcomes are compared, never the places or the text that they came from, so moving a
//! declaration or reformatting a file changes nothing.

mod arguments;
mod change;
mod effects;
mod entry_points;
mod findings;
mod inherited;
mod markdown;
mod modules;
mod plugins;
mod report;
mod risks;
mod schema;
mod storefront;

use magesnap_format::di::Di;
use magesnap_format::records::component::{ByFolder, Component};
use magesnap_format::records::file::Area;
use magesnap_format::types::Types;
use magesnap_format::{Result, Role, Scope, Snapshot};
use rayon::prelude::*;

pub use self::change::{Action, Change, Kind, Severity};
pub use self::report::{Entry, Report};
use crate::answer::Page;

type Comparison = fn(&Side<'_>, &Side<'_>) -> Result<Vec<Change>>;

const COMPARISONS: &[Comparison] = &[
    plugins::compare,
    arguments::compare,
    modules::compare,
    modules::compare_order,
    entry_points::compare,
    schema::compare,
    storefront::compare,
    findings::compare,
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

    /// Blobs are named by their content, so an equal name spares a comparison.
    fn shares(&self, other: &Self, role: Role) -> bool {
        let blob = |side: &Self| side.snapshot.manifest().blobs().find(|blob| blob.is(role));
        blob(self).is_some() && blob(self) == blob(other)
    }
}
