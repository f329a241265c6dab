//! Runs link stages in the order of their needs, and reuses the blobs whose inputs are unchanged.

use magesnap_format::manifest::LinkedEntry;
use magesnap_format::records::finding::FINDINGS_TABLE;
use magesnap_format::trace::{self, Question};
use magesnap_format::{FileRef, Result, Role, Scope, Snapshot, Table};
use magesnap_lookup::types::Types;
use rayon::prelude::*;

use super::{Linked, Sources, Stage};
use crate::cache::{BuildCache, Destination, Inputs};

/// Gives `start` with a blob for each of `stages`.
pub fn link(
    start: Snapshot,
    stages: &[Stage],
    cache: &BuildCache,
    destination: Destination<'_>,
) -> Result<Snapshot> {
    let files = start.files(Scope::Production)?;
    let mut draft = start.successor(start.manifest().clone());
    let mut waiting: Vec<&Stage> = stages.iter().collect();
    while !waiting.is_empty() {
        let is_done = |role: &Role| entry_of(&draft, *role).is_some();
        let ready: Vec<_> =
            waiting.extract_if(.., |stage| stage.after.iter().all(is_done)).collect();
        assert!(!ready.is_empty(), "link stages wait for one another");

        let entries = ready.into_par_iter().map(|stage| {
            let mut files =
                Vec::from_iter(files.iter().copied().filter(|file| (stage.reads)(file)));
            files.sort_by(|a, b| a.path.cmp(&b.path));
            run(stage, &draft, files, cache, destination)
        });
        let mut manifest = draft.manifest().clone();
        manifest.linked.extend(entries.collect::<Result<Vec<_>>>()?);
        draft = draft.successor(manifest);
    }
    Ok(draft)
}

fn run(
    stage: &Stage,
    draft: &Snapshot,
    files: Vec<FileRef<'_>>,
    cache: &BuildCache,
    destination: Destination<'_>,
) -> Result<LinkedEntry> {
    let role = stage.role;
    let mut declared = Inputs::new(&[env!("MAGESNAP_LINKER"), crate::scan::FINGERPRINT, role.0]);
    declared.add(&draft.manifest().magento_version);
    add_files(&mut declared, &files);
    let inputs = |questions: &[Question]| with_answers(declared.clone(), draft, questions);
    if let Some(entry) = cache.linked(role, destination, inputs)? {
        return Ok(entry);
    }

    let started = std::time::Instant::now();
    let snapshot = &draft.traced();
    let (components, types) = (snapshot.components()?, &Types::new(snapshot, Scope::Production));
    let mut linked = Linked::default();
    (stage.link)(&Sources { snapshot, components, types, stage, files }, &mut linked)?;
    let questions = snapshot.questions();
    let entry = linked.store_traced(role, inputs(&questions)?, &questions, destination)?;
    let (time, size, asked) = (started.elapsed(), entry.blob.size, questions.len());
    tracing::debug!("linked {} in {time:.0?}: {size} bytes, {asked} questions", role.0);
    Ok(entry)
}

/// The digest of `inputs`, and of what `draft` answers to each question.
fn with_answers(mut inputs: Inputs, draft: &Snapshot, questions: &[Question]) -> Result<String> {
    for question in questions {
        match question {
            Question::Linked(role) => {
                let entry = draft.manifest().linked.iter().find(|entry| entry.blob.role == *role);
                inputs.add(entry.map(|entry| &entry.content));
            }
            Question::File(path) => add_files(&mut inputs, draft.file(path)?.as_slice()),
            Question::Name(key) => add_files(&mut inputs, &draft.files_with_key(key, Scope::All)?),
            Question::TypeHeads { development } => {
                let segments = draft.manifest().segments.iter();
                let segments = segments.filter(|it| it.tier.is_development() == *development);
                segments.for_each(|segment| inputs.add(&segment.type_heads));
            }
            Question::Everything => add_files(&mut inputs, &draft.files(Scope::All)?),
        }
    }
    Ok(inputs.finish())
}

fn add_files(inputs: &mut Inputs, files: &[FileRef<'_>]) {
    inputs.add(files.len());
    files.iter().for_each(|file| inputs.add_file(&file.path, &file.class, &file.hash));
}

fn entry_of(draft: &Snapshot, role: Role) -> Option<&LinkedEntry> {
    draft.manifest().linked.iter().find(|entry| entry.blob.is(role))
}

impl Linked {
    /// For a blob that no later build can reuse by its inputs.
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
