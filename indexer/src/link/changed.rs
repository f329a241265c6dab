//! What differs between two states of a shop, as far as a link stage can tell.

use std::convert::Infallible;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use magesnap_format::manifest::Tier;
use magesnap_format::trace::{Digest, Question};
use magesnap_format::{FileRef, Result, Role, Scope, Snapshot};
use magesnap_lookup::types::Memo;
use rayon::prelude::*;

use super::answers::{self, Asker};
use super::{Stage, hierarchy};

/// Looking into more files than these takes longer than linking everything.
const MAX_FILES: usize = 4000;

pub struct Changed<'a> {
    pub earlier: &'a Snapshot,
    /// Those who would now be answered differently.
    askers: HashSet<Asker>,
    /// By role, the questions for the rows that differ.
    rows: Memo<Option<Arc<[Digest]>>>,
}

impl<'a> Changed<'a> {
    pub fn since(earlier: &'a Snapshot) -> Self {
        Self { earlier, askers: HashSet::default(), rows: Memo::default() }
    }

    /// Adds the changes in some tiers, and reads only the segments that the two states do not share.
    /// Nothing if too much has changed.
    pub fn with(mut self, now: &Snapshot, counts: fn(Tier) -> bool) -> Result<Option<Self>> {
        let before = unshared(self.earlier, now, counts)?;
        let after = unshared(now, self.earlier, counts)?;
        let files = [unmatched(&before, &after), unmatched(&after, &before)];
        if files.iter().map(Vec::len).sum::<usize>() > MAX_FILES {
            return Ok(None);
        }
        let [before, after] = files.map(|files| {
            let all = files.into_par_iter().map(answers::of_file).collect::<Result<Vec<_>>>();
            all.map(|all| HashSet::from_iter(all.into_iter().flatten()))
        });
        self.askers.extend(before?.symmetric_difference(&after?).map(|(asker, _)| *asker));
        Ok(Some(self))
    }

    /// Whether no file declares anything else than it did, wherever that now stands.
    pub fn has_same_declarations(&self) -> bool {
        !self.askers.contains(&Asker::Declarations)
    }

    /// Whether a linked blob of `now` tells other stages just what it did.
    pub fn has_same_rows(&self, role: &str, now: &Snapshot) -> bool {
        let [before, after] = [self.earlier, now].map(|state| {
            let mut entries = state.manifest().linked.iter();
            entries.find(|it| it.blob.role == role).map(|it| &it.content)
        });
        // A stage that uses the line of a type asks for its place.
        let has_only_moved = hierarchy::is_role(role)
            && !self.askers.contains(&Asker::Hierarchy)
            && self.has_same_rows(Role::SHOP.0, now);
        before == after || has_only_moved
    }

    /// Whether the stage could learn anything else than it did. `now` has the blobs that it needs.
    pub fn affects(&self, stage: &Stage, now: &Snapshot) -> Result<bool> {
        let asked = self.earlier.linked(stage.role)?.questions()?;
        let has_asked = |question: &Digest| asked.binary_search(question).is_ok();
        let is_this_stage = |asker: &Asker| match asker {
            Asker::Reader(role) => *role == stage.role.0,
            Asker::Of(question) => has_asked(question),
            Asker::Declarations | Asker::Hierarchy => false,
        };
        if self.askers.iter().any(is_this_stage) {
            return Ok(true);
        }
        let roles = now.manifest().linked.iter().map(|it| it.blob.role.as_str());
        for role in roles.filter(|role| !self.has_same_rows(role, now)) {
            if has_asked(&Question::AllRows(role).digest())
                || has_asked(&Question::SomeRows(role).digest())
                    && self.rows(role, now).is_none_or(|rows| rows.iter().any(has_asked))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Nothing if a blob is damaged.
    fn rows(&self, role: &str, now: &Snapshot) -> Option<Arc<[Digest]>> {
        let compare = || self.earlier.linked_as(role)?.differences(now.linked_as(role)?);
        let Ok(rows) =
            self.rows.get_or_make(role, || Ok::<_, Infallible>(compare().ok().map(Arc::from)));
        rows
    }
}

type Files<'a> = HashMap<&'a str, FileRef<'a>>;

fn unshared<'a>(
    own: &'a Snapshot,
    other: &Snapshot,
    counts: fn(Tier) -> bool,
) -> Result<Files<'a>> {
    let mut files = Files::default();
    for segment in own.segments(Scope::All) {
        if counts(segment.entry.tier) && other.segment(&segment.entry).is_none() {
            files.extend(segment.files()?.map(|file| (file.file.path.as_str(), file)));
        }
    }
    Ok(files)
}

fn unmatched<'a>(own: &Files<'a>, other: &Files<'_>) -> Vec<FileRef<'a>> {
    let is_same = |a: &FileRef<'_>, b: &FileRef<'_>| a.hash == b.hash && a.class == b.class;
    let differs = |file: &FileRef<'_>| other.get(&*file.path).is_none_or(|it| !is_same(file, it));
    own.values().copied().filter(differs).collect()
}
