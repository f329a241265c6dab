//! Runs link stages in the order of their needs, and reuses the blobs that no change affects.

use magesnap_format::manifest::{LinkedEntry, Tier};
use magesnap_format::records::finding::FINDINGS_TABLE;
use magesnap_format::trace::{self, Question};
use magesnap_format::{Result, Role, Scope, Snapshot, Table};
use magesnap_lookup::types::Types;
use rayon::prelude::*;

use super::changed::Changed;
use super::{EARLY_STAGES, Linked, STAGES, Sources, Stage};
use crate::cache::{BuildCache, Destination, Inputs};

/// Runs the stages that tell which values of settings are secrets. They read no settings.
pub fn early(start: &Snapshot, cache: &BuildCache, to: Destination<'_>) -> Result<Snapshot> {
    link(start, EARLY_STAGES, |tier| !tier.has_settings(), cache, to)
}

/// Runs all the others.
pub fn late(start: &Snapshot, cache: &BuildCache, to: Destination<'_>) -> Result<Snapshot> {
    link(start, STAGES, |_| true, cache, to)
}

/// Gives `start` with a blob for each of `stages`, which see the files of the tiers that they `read`.
fn link(
    start: &Snapshot,
    stages: &[Stage],
    read: fn(Tier) -> bool,
    cache: &BuildCache,
    destination: Destination<'_>,
) -> Result<Snapshot> {
    let mut inputs = Inputs::new(&[env!("MAGESNAP_LINKER"), crate::scan::FINGERPRINT]);
    inputs.add(&start.manifest().magento_version);
    let inputs = inputs.finish();
    // A snapshot that is damaged only saves no work.
    let earlier = cache.snapshots().iter();
    let earlier = earlier.filter(|it| it.manifest().linked.iter().any(|it| it.inputs == inputs));
    let changes = Vec::from_iter(earlier.filter_map(|it| Changed::between(it, start, read).ok()?));

    let mut draft = start.successor(start.manifest().clone());
    let mut waiting: Vec<&Stage> = stages.iter().collect();
    while !waiting.is_empty() {
        let is_done = |role: &Role| draft.manifest().linked(*role).is_some();
        let ready: Vec<_> =
            waiting.extract_if(.., |stage| stage.after.iter().all(is_done)).collect();
        assert!(!ready.is_empty(), "link stages wait for one another");

        let entries = ready.into_par_iter().with_max_len(1).map(|stage| {
            for changed in &changes {
                if let Some(entry) = changed.earlier.manifest().linked(stage.role)
                    && changed.affects(stage, draft.manifest()).is_ok_and(|affects| !affects)
                    && cache.keep(changed.earlier.dir(), &entry.blob, destination)?
                {
                    return Ok(entry.clone());
                }
            }
            run(stage, &draft, &inputs, destination)
        });
        let mut manifest = draft.manifest().clone();
        manifest.linked.extend(entries.collect::<Result<Vec<_>>>()?);
        draft = draft.successor(manifest);
    }
    Ok(draft)
}

fn run(stage: &Stage, draft: &Snapshot, inputs: &str, to: Destination<'_>) -> Result<LinkedEntry> {
    let (role, started) = (stage.role, std::time::Instant::now());
    let mut files =
        draft.gather(Scope::Production, |it| Ok(it.files()?.filter(|file| (stage.reads)(file))))?;
    files.sort_by(|a, b| a.path.cmp(&b.path));

    let snapshot = &draft.traced();
    let (components, types) = (snapshot.components()?, &Types::new(snapshot, Scope::Production));
    let mut linked = Linked::default();
    (stage.link)(&Sources { snapshot, components, types, stage, files }, &mut linked)?;
    let questions = snapshot.questions();
    let entry = linked.store_traced(role, inputs.to_owned(), &questions, to)?;
    let (time, size, asked) = (started.elapsed(), entry.blob.size, questions.len());
    tracing::debug!("linked {} in {time:.0?}: {size} bytes, {asked} questions", role.0);
    Ok(entry)
}

impl Linked {
    /// For a blob that no later build can reuse.
    pub fn store(self, role: Role, destination: Destination<'_>) -> Result<LinkedEntry> {
        self.store_traced(role, String::new(), &[], destination)
    }

    fn store_traced(
        mut self,
        role: Role,
        inputs: String,
        questions: &[Question],
        destination: Destination<'_>,
    ) -> Result<LinkedEntry> {
        self.findings.sort();
        self.findings.dedup();
        self.tables.put_only(&Table::new(role, FINDINGS_TABLE), &self.findings);
        let content = self.tables.digest();
        trace::write(&mut self.tables, role, questions);
        let blob = destination.add_tables(role, self.tables)?;
        Ok(LinkedEntry { blob, inputs, content, counts: self.counts })
    }
}
