//! Runs link stages in the order of their needs, and reuses the blobs whose inputs are unchanged.

use magesnap_format::manifest::LinkedEntry;
use magesnap_format::records::finding::FINDINGS_TABLE;
use magesnap_format::rules::Rule;
use magesnap_format::types::Types;
use magesnap_format::{FileRef, Result, Role, Scope, Snapshot, Store, Table};
use rayon::prelude::*;

use super::{Linked, Shop, Stage};
use crate::build::{Earlier, Inputs};

/// Gives `draft` with a blob for each of `stages`.
pub fn link(
    mut draft: Snapshot,
    stages: &[Stage],
    earlier: &Earlier,
    store: &Store,
) -> Result<Snapshot> {
    let mut waiting: Vec<&Stage> = stages.iter().collect();
    while !waiting.is_empty() {
        let is_done = |role: &Role| entry_of(&draft, *role).is_some();
        let ready: Vec<_> =
            waiting.extract_if(.., |stage| stage.after.iter().all(is_done)).collect();
        assert!(!ready.is_empty(), "link stages wait for one another");

        let mut files = draft.files(Scope::All)?;
        files.par_sort_by(|a, b| a.path.cmp(&b.path));
        let types = Types::new(&draft, Scope::Production);
        let entries = ready.into_par_iter().map(|stage| {
            let files = files.iter().copied().filter(|file| (stage.reads)(file)).collect();
            let components = draft.components()?;
            run(&Shop { snapshot: &draft, components, types: &types, stage, files }, earlier, store)
        });
        let mut manifest = draft.manifest().clone();
        manifest.linked.extend(entries.collect::<Result<Vec<_>>>()?);
        draft = draft.successor(manifest);
    }
    Ok(draft)
}

fn run(shop: &Shop<'_>, earlier: &Earlier, store: &Store) -> Result<LinkedEntry> {
    let role = shop.stage.role;
    let inputs = inputs(shop.stage, shop.snapshot, shop.files());
    if let Some(entry) = earlier.linked(role, &inputs, store)? {
        return Ok(entry);
    }
    let started = std::time::Instant::now();
    let mut linked = Linked::default();
    (shop.stage.link)(shop, &mut linked)?;
    let entry = linked.store(role, inputs, store)?;
    tracing::debug!("linked {} in {:.0?}, {} bytes", role.0, started.elapsed(), entry.blob.size);
    Ok(entry)
}

fn inputs(stage: &Stage, draft: &Snapshot, files: &[FileRef<'_>]) -> String {
    let mut inputs =
        Inputs::new(&[env!("MAGESNAP_LINKER"), crate::scan::FINGERPRINT, stage.role.0]);
    for entry in stage.after.iter().chain([&Role::SHOP]).filter_map(|role| entry_of(draft, *role)) {
        inputs.add(&entry.inputs);
    }
    for file in files {
        inputs.add_file(&file.path, &file.class, &file.hash);
    }
    inputs.finish()
}

fn entry_of(draft: &Snapshot, role: Role) -> Option<&LinkedEntry> {
    draft.manifest().linked.iter().find(|entry| entry.blob.is(role))
}

impl Linked {
    pub fn store(mut self, role: Role, inputs: String, store: &Store) -> Result<LinkedEntry> {
        for finding in &self.findings {
            debug_assert!(Rule::named(&finding.rule).is_some(), "RULES lacks {}", finding.rule);
        }
        self.findings.sort();
        self.findings.dedup();
        self.tables.put_only(&Table::new(role, FINDINGS_TABLE), &self.findings);
        Ok(LinkedEntry { blob: store.add_tables(role, self.tables)?, inputs, counts: self.counts })
    }
}
