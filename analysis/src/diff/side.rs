//! One of the two shops that are compared.

use magesnap_format::records::component::{ByFolder, Component};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use magesnap_format::{Role, Snapshot};
use magesnap_lookup::design::Design;
use magesnap_lookup::di::Di;
use magesnap_lookup::types::Types;

use super::change::{Action, Change, Detail, Kind, Severity};
use crate::{Result, Shop};

pub struct Side<'a> {
    pub snapshot: &'a Snapshot,
    pub types: &'a Types<'a>,
    by_folder: ByFolder<'a>,
}

impl<'a> Side<'a> {
    pub fn new(shop: &'a Shop<'a>) -> Result<Self> {
        let by_folder = shop.snapshot.components()?.by_folder();
        Ok(Self { snapshot: shop.snapshot, types: &shop.types, by_folder })
    }

    /// A change at a place of this shop. An addition is of low severity and all else of medium.
    pub fn change(
        &self,
        kind: Kind,
        action: Action,
        subject: &str,
        place: &Place,
        details: Vec<Detail>,
    ) -> Change {
        Change {
            kind,
            severity: if action == Action::Added { Severity::Low } else { Severity::Medium },
            subject: subject.to_owned(),
            action,
            reason: None,
            details,
            scopes: Vec::new(),
            module: self.holder(&place.file).map(|component| component.name.clone()),
            touches_own_code: self.owns(&place.file),
            place: place.clone(),
            is_cited_from_old: false,
        }
    }

    pub fn di(&self) -> Di<'_> {
        Di::new(self.snapshot, self.types)
    }

    pub fn holder(&self, path: &str) -> Option<&'a Component> {
        self.by_folder.holding(path)
    }

    pub fn owns(&self, path: &str) -> bool {
        self.holder(path).is_some_and(|component| component.own)
    }

    /// Whether the shop can build the name: as a virtual type, or as a class of a module that is on.
    pub fn has_type(&self, name: &str, area: Area) -> Result<bool> {
        Ok(match self.types.entry(name)? {
            Some(entry) => self.holder(&entry.file).is_none_or(|component| component.enabled),
            None => self.di().setup(name, area)?.base.is_some(),
        })
    }

    /// Each design that both shops have, as this one and as the other has it.
    pub fn shared_designs<'b>(&self, other: &Side<'b>) -> Result<Vec<(Design<'a>, Design<'b>)>> {
        let mut others = Design::all(other.snapshot)?;
        let paired = Design::all(self.snapshot)?.into_iter().filter_map(|design| {
            let position = others.iter().position(|other| other.key() == design.key())?;
            Some((design, others.swap_remove(position)))
        });
        Ok(paired.collect())
    }

    /// Blobs are named by their content, so an equal name spares a comparison.
    pub fn shares(&self, other: &Self, role: Role) -> bool {
        let blob = |side: &Self| side.snapshot.manifest().blobs().find(|blob| blob.is(role));
        blob(self).is_some() && blob(self) == blob(other)
    }
}
