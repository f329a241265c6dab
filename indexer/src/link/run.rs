//! Runs link stages in the order of their needs, and reuses the blobs that no change affects.

use itertools::Itertools;
use magesnap_format::linked::Cut;
use magesnap_format::manifest::{LinkedEntry, Manifest, Tier};
use magesnap_format::records::finding::{FINDINGS, Finding};
use magesnap_format::trace::Digest;
use magesnap_format::{Result, Role, Scope, Snapshot};
use magesnap_lookup::types::Types;
use rayon::prelude::*;

use super::changed::Changed;
use super::{EARLY_STAGES, Linked, STAGES, Sources, Stage};
use crate::cache::{BuildCache, Destination, Inputs};

/// The linking of one build: [`Self::early`], and then [`Self::late`].
pub struct Linking<'a> {
    cache: &'a BuildCache,
    destination: Destination<'a>,
    inputs: String,
    /// Since each earlier snapshot that the same code has linked.
    changes: Vec<Changed<'a>>,
}

impl<'a> Linking<'a> {
    pub fn new(shop: &Manifest, cache: &'a BuildCache, destination: Destination<'a>) -> Self {
        let mut inputs = Inputs::new(&[env!("MAGESNAP_LINKER"), crate::scan::FINGERPRINT]);
        inputs.add(&shop.magento_version);
        let inputs = inputs.finish();
        let is_alike = |it: &&Snapshot| it.manifest().linked.iter().any(|it| it.inputs == inputs);
        let changes = cache.snapshots().iter().filter(is_alike).map(Changed::since).collect();
        Self { cache, destination, inputs, changes }
    }

    /// Runs the stages that tell which values of settings are secrets. They read no settings.
    pub fn early(&mut self, start: &Snapshot) -> Result<Snapshot> {
        self.link(start, EARLY_STAGES, |tier| !tier.has_settings())
    }

    /// Whether `draft`, which [`Self::early`] gave, takes for secrets just what the first of the
    /// earlier snapshots did.
    pub fn has_same_secrets(&self, draft: &Snapshot) -> bool {
        self.changes.first().is_some_and(|changed| {
            changed.has_same_declarations()
                && draft
                    .manifest()
                    .linked
                    .iter()
                    .all(|it| changed.has_same_rows(&it.blob.role, draft))
        })
    }

    /// Runs all the other stages.
    pub fn late(mut self, start: &Snapshot) -> Result<Snapshot> {
        self.link(start, STAGES, Tier::has_settings)
    }

    /// Gives `start` with a blob for each of `stages`, which are the first to see the `new` tiers.
    fn link(
        &mut self,
        start: &Snapshot,
        stages: &[Stage],
        new: fn(Tier) -> bool,
    ) -> Result<Snapshot> {
        // A snapshot that is damaged only saves no work.
        self.changes = self.changes.drain(..).filter_map(|it| it.with(start, new).ok()?).collect();

        let mut draft = start.successor(start.manifest().clone());
        let mut waiting: Vec<&Stage> = stages.iter().collect();
        while !waiting.is_empty() {
            let is_done = |role: &Role| draft.manifest().linked(*role).is_some();
            let ready: Vec<_> =
                waiting.extract_if(.., |stage| stage.after.iter().all(is_done)).collect();
            assert!(!ready.is_empty(), "link stages wait for one another");

            let entries = ready.into_par_iter().with_max_len(1).map(|stage| {
                self.reused(stage, &draft)?.map_or_else(|| self.run(stage, &draft), Ok)
            });
            let entries = entries.collect::<Result<Vec<_>>>()?;
            draft.extend_linked(entries, self.cache.snapshots());
        }
        Ok(draft)
    }

    fn reused(&self, stage: &Stage, draft: &Snapshot) -> Result<Option<LinkedEntry>> {
        for changed in &self.changes {
            if let Some(entry) = changed.earlier.manifest().linked(stage.role)
                && changed.affects(stage, draft).is_ok_and(|affects| !affects)
                && self.cache.keep_all(changed.earlier.dir(), entry.blobs(), self.destination)?
            {
                return Ok(Some(entry.clone()));
            }
        }
        Ok(None)
    }

    fn run(&self, stage: &Stage, draft: &Snapshot) -> Result<LinkedEntry> {
        let (role, started) = (stage.role, std::time::Instant::now());
        let mut files = draft
            .gather(Scope::Production, |it| Ok(it.files()?.filter(|file| (stage.reads)(file))))?;
        files.sort_by(|a, b| a.path.cmp(&b.path));

        let snapshot = &draft.traced();
        let (components, types) =
            (snapshot.components()?, &Types::new(snapshot, Scope::Production));
        let mut linked = Linked::default();
        (stage.link)(&Sources { snapshot, components, types, stage, files }, &mut linked)?;
        let questions = snapshot.questions();
        let entry = linked.store_traced(role, &questions, self.cache, self.destination)?;
        let (time, size) = (started.elapsed(), entry.blobs().map(|it| it.size).sum::<u64>());
        let asked = questions.len();
        tracing::debug!("linked {} in {time:.0?}: {size} bytes, {asked} questions", role.0);
        Ok(LinkedEntry { inputs: self.inputs.clone(), ..entry })
    }
}

impl Linked {
    /// For what no stage made. `cache` may have some of its parts.
    pub fn store(self, role: Role, cache: &BuildCache, to: Destination<'_>) -> Result<LinkedEntry> {
        self.store_traced(role, &[], cache, to)
    }

    fn store_traced(
        mut self,
        role: Role,
        questions: &[Digest],
        cache: &BuildCache,
        destination: Destination<'_>,
    ) -> Result<LinkedEntry> {
        self.findings.sort();
        self.findings.dedup();
        for (key, findings) in self.findings.into_iter().into_group_map_by(Finding::key) {
            self.tables.put(&FINDINGS, key, &findings);
        }
        let Cut { main, parts, content } = Cut::new(self.tables, questions);
        let parts = parts.into_par_iter().map(|(part, tables)| {
            let known = cache.part(role, &part, destination)?;
            known.map_or_else(|| destination.add_tables(role, tables), Ok)
        });
        let (blob, parts) =
            rayon::join(|| destination.add_tables(role, main), || parts.collect::<Result<_>>());
        let (inputs, counts) = (String::new(), self.counts);
        Ok(LinkedEntry { blob: blob?, parts: parts?, inputs, content, counts })
    }
}
