//! The questions that several tables of a snapshot answer together.

use crate::records::admin::{GUARDED, Guarded};
use crate::records::declaration::DECLARED;
use crate::records::dispatch::{DISPATCHES, Dispatch, fits, is_pattern};
use crate::records::entry_point::{ENTRY_POINTS, EntryPoint, ROLE, SWITCHED_OFF, Subject};
use crate::records::event::{EVENTS, Event};
use crate::records::facts::{Index, SPELLINGS};
use crate::records::file::Area;
use crate::records::finding::{Finding, GAP_RULES, UNREAD_ROLE, is_gap};
use crate::records::hierarchy::type_key;
use crate::records::ineffective::Ineffective;
use crate::records::spelling::{NameKind, Spellings};
use crate::rules::{INVALID_GRAPHQL, INVALID_VALUE, INVALID_XML, UNMERGEABLE_XML};
use crate::{FileRef, Record, Result, Role, Scope, Snapshot, Table};

impl Snapshot {
    /// Format 1 has neither spans nor spellings.
    pub fn has_spans(&self) -> bool {
        self.manifest().format >= 2
    }

    pub fn require_spans(&self) -> Result<()> {
        if self.has_spans() { Ok(()) } else { Err(crate::Error::MissingCapability("spans".into())) }
    }

    pub fn spellings(&self, file: FileRef<'_>) -> Result<Spellings> {
        self.require_spans()?;
        file.facts(&SPELLINGS)
    }

    /// The files that may spell `name`, in any case. Each comes once, in the order of the tiers.
    pub fn files_spelling(
        &self,
        kind: NameKind,
        name: &str,
        scope: Scope,
    ) -> Result<Vec<FileRef<'_>>> {
        self.require_spans()?;
        let mut files = self.files_with(kind.index(), name, scope)?;
        files.extend(self.files_with(Index::Spelled, name, scope)?);
        files.sort_by_key(|file| (file.segment.entry.tier, &file.file.path));
        files.dedup_by_key(|file| &file.file.path);
        Ok(files)
    }

    pub fn event(&self, name: &str) -> Result<Option<Event>> {
        self.get(&EVENTS, name.to_lowercase())
    }

    /// The dispatches of that very name, and then those whose run-time parts could give it.
    pub fn dispatches_of(&self, event: &str) -> Result<Vec<Dispatch>> {
        let event = event.to_lowercase();
        let mut found = self.get(&DISPATCHES, &event)?.unwrap_or_default();
        for name in self.keys(&DISPATCHES)? {
            if is_pattern(name) && name != event && fits(name, &event) {
                found.extend(self.get(&DISPATCHES, name)?.unwrap_or_default());
            }
        }
        Ok(found)
    }

    /// Where the configuration names `class` itself, before any preference.
    pub fn entry_points_of(&self, class: &str) -> Result<Vec<EntryPoint>> {
        self.in_both_blobs(&ENTRY_POINTS, &type_key(class))
    }

    pub fn switched_off(&self, subject: Subject, name: &str) -> Result<Vec<Ineffective>> {
        let ineffective = self.linked(subject.role())?.get(&SWITCHED_OFF, subject.key(name))?;
        Ok(ineffective.unwrap_or_default())
    }

    /// What the ACL resource `id` guards, whether it is declared or not.
    pub fn guarded_by(&self, id: &str) -> Result<Vec<Guarded>> {
        self.in_both_blobs(&GUARDED, id)
    }

    fn in_both_blobs<V>(&self, table: &Table<Vec<V>>, key: &str) -> Result<Vec<V>>
    where
        Vec<V>: Record,
    {
        let mut values = Vec::new();
        for role in [ROLE, DECLARED] {
            values.extend(self.linked(role)?.get(table, key)?.unwrap_or_default());
        }
        Ok(values)
    }

    /// The findings that are [gaps](is_gap), or none if the snapshot did not look for any.
    pub fn gaps(&self) -> Result<Vec<Finding>> {
        if self.require(UNREAD_ROLE.0).is_err() {
            return Ok(Vec::new());
        }
        let findings =
            [self.findings_by(Role::SHOP, &GAP_RULES)?, self.findings_by(UNREAD_ROLE, &GAP_RULES)?];
        Ok(findings.into_iter().flatten().filter(|it| is_gap(it.severity, &it.rule)).collect())
    }

    /// Why the stage of `role` left out files whose names end in one of `names`. An answer that
    /// rests on such files gives these first. With an `area`, other areas' files do not count.
    pub fn rejected_files(
        &self,
        role: Role,
        names: &[&str],
        area: Option<Area>,
    ) -> Result<Vec<Finding>> {
        let rules = [INVALID_XML, UNMERGEABLE_XML, INVALID_GRAPHQL, INVALID_VALUE];
        let mut findings = self.findings_by(role, &rules)?;
        findings.retain(|finding| {
            let path = &finding.place.file;
            let own_area = path.rsplit('/').nth(1).and_then(Area::parse);
            names.iter().any(|name| path.ends_with(name))
                && area.zip(own_area).is_none_or(|(asked, own)| asked == own)
        });
        Ok(findings)
    }
}
