//! Lays the open documents over the saved snapshot. Edits that come meanwhile make one next state.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use foldhash::HashSet;
use magesnap_analysis::{Analysis, Deadline};
use magesnap_format::records::file::Language;
use magesnap_indexer::build::BuildOptions;
use magesnap_indexer::overlay::{self, Unsaved};
use magesnap_refactor::shop_path;
use magesnap_server::mount::Served;

use super::Workspace;
use super::state::{Document, State};
use crate::{client, guarded};

struct Linker {
    options: BuildOptions,
    /// The last overlay, with what it was made of.
    last: Option<(Arc<Served>, Unsaved, Arc<Analysis>)>,
    parsed: Option<Arc<Analysis>>,
    /// The files that a walk has passed over. Asking again would cost a walk for each keystroke.
    left_out: HashSet<String>,
}

pub fn run(workspace: &Workspace, options: BuildOptions) {
    let mut linker = Linker { options, last: None, parsed: None, left_out: HashSet::default() };
    let mut last_fault = None;
    loop {
        let mut shared = workspace.wait_for(|shared| shared.is_link_due && shared.saved.is_some());
        let Some(saved) = shared.saved.clone() else { continue };
        let (open, edits) = (shared.documents.clone(), shared.edits);
        shared.is_link_due = false;
        drop(shared);

        let mut documents = BTreeMap::new();
        let linked = guarded(|| {
            let shop = saved.shop(Deadline::never());
            for (file, document) in open {
                let path = shop_path(&shop, &workspace.root, &file)?;
                documents.extend(path.map(|path| (path, document)));
            }
            linker.overlay(workspace, &saved, &documents)
        });
        let fault = linked.as_ref().err().map(|it| format!("unsaved text is left out: {it:#}"));
        fault.iter().filter(|_| fault != last_fault).for_each(|fault| client::warn(fault));
        last_fault = fault;

        let (outdated, findings, overlay) =
            (Deadline::never(), Mutex::default(), linked.unwrap_or_default());
        let mut shared = workspace.shared();
        if shared.is_link_due {
            outdated.cancel();
        }
        let parsed = linker.parsed.clone();
        let state = State { documents, outdated, findings, edits, saved, overlay, parsed };
        shared.state = Some(Arc::new(state));
        workspace.changed.notify_all();
    }
}

impl Linker {
    fn overlay(
        &mut self,
        workspace: &Workspace,
        saved: &Arc<Served>,
        documents: &BTreeMap<String, Arc<Document>>,
    ) -> Result<Option<Arc<Analysis>>> {
        let unsaved = self.unsaved(saved, documents)?;
        let last = self.last.take().filter(|(base, earlier, _)| {
            Arc::ptr_eq(base, saved) && earlier.keys().all(|path| unsaved.contains_key(path))
        });
        self.parsed.take_if(|_| last.is_none() || unsaved.is_empty());
        let analysis = match last {
            _ if unsaved.is_empty() => return Ok(None),
            Some((_, earlier, analysis)) if earlier == unsaved => analysis,
            Some((.., last)) => self.made_from(workspace, &last, &unsaved)?,
            None => {
                self.options = workspace.options()?;
                self.made_from(workspace, saved, &unsaved)?
            }
        };
        let mut is_parsed = true;
        for path in unsaved.keys() {
            match analysis.snapshot.file(path)? {
                Some(file) => is_parsed &= file.diagnostics.is_empty(),
                None => self.left_out.extend([path.clone()]),
            }
        }
        if is_parsed {
            self.parsed = Some(Arc::clone(&analysis));
        }
        self.last = Some((Arc::clone(saved), unsaved, Arc::clone(&analysis)));
        Ok(Some(analysis))
    }

    fn made_from(
        &self,
        workspace: &Workspace,
        base: &Analysis,
        unsaved: &Unsaved,
    ) -> Result<Arc<Analysis>> {
        let link = || overlay::from_snapshot(&self.options, &base.snapshot, unsaved);
        Ok(Arc::new(Analysis::new(workspace.workers.install(link)?)))
    }

    /// The documents that differ from the snapshot, or that it would take in if they were saved.
    fn unsaved(
        &self,
        saved: &Served,
        documents: &BTreeMap<String, Arc<Document>>,
    ) -> Result<Unsaved> {
        let mut unsaved = Unsaved::new();
        for (path, document) in documents {
            let bytes = document.bytes();
            let differs = match saved.snapshot.file(path)? {
                Some(file) => !file.was(&bytes),
                None => {
                    path.rsplit('/').next().and_then(Language::for_name).is_some()
                        && !self.left_out.contains(path)
                        && saved.snapshot.skipped_at(path)?.is_none()
                }
            };
            unsaved.extend(differs.then(|| (path.clone(), Some(bytes))));
        }
        Ok(unsaved)
    }
}
