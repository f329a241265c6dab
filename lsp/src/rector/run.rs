//! Runs Rector on each open PHP file of the shop's own, once typing pauses and after each save.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, thread};

use anyhow::Result;
use magesnap_analysis::Deadline;
use magesnap_format::records::file::Language;
use magesnap_indexer::build::workers;
use magesnap_indexer::overlay::Unsaved;
use magesnap_refactor::rector::{Change, Rector};
use magesnap_refactor::{Checkout, Error, Extent};

use crate::text::Text;
use crate::workspace::{State, Workspace};
use crate::{client, guarded};

const PAUSE: Duration = Duration::from_millis(300);

pub fn run_forever(workspace: &Workspace, mut rector: Rector) {
    // By path, the text and the saved snapshot of the last run.
    let mut done = BTreeMap::<String, (Arc<Text>, String)>::new();
    let (mut last, mut last_fault) = (None, None);
    while let Some(state) = workspace.next_state(last.as_ref()) {
        thread::sleep(PAUSE);
        let saved = state.saved().snapshot.manifest().id();
        done.retain(|path, (text, snapshot)| {
            let is_same = state.documents.get(path).is_some_and(|it| Arc::ptr_eq(&it.text, text));
            is_same && *snapshot == saved
        });
        for (path, document) in &state.documents {
            if done.contains_key(path) || state.outdated.has_passed() {
                continue;
            }
            let change = guarded(|| change(workspace, &state, &mut rector, path));
            let fault = change.as_ref().err().map(|fault| format!("{fault:#}"));
            if let Some(fault) = fault.filter(|it| last_fault.as_ref() != Some(it)) {
                client::warn(last_fault.insert(fault));
            }
            workspace.set_rector_change(path, &document.text, change.unwrap_or_default());
            done.insert(path.clone(), (Arc::clone(&document.text), saved.clone()));
        }
        last = Some(state);
    }
}

/// Nothing for text that does not parse, which has its diagnostic already.
fn change(
    workspace: &Workspace,
    state: &State,
    rector: &mut Rector,
    path: &str,
) -> Result<Option<Change>> {
    let shop = &state.analysis().shop(Deadline::never());
    let file = shop.snapshot.file(path)?;
    if !file.is_some_and(|it| {
        it.class.own && it.class.language == Language::Php && it.diagnostics.is_empty()
    }) {
        return Ok(None);
    }
    let mut unsaved = Unsaved::new();
    for (path, document) in &state.documents {
        let bytes = Some(document.bytes());
        if shop.snapshot.file(path)?.is_some() && fs::read(workspace.root.join(path)).ok() != bytes
        {
            unsaved.insert(path.clone(), bytes);
        }
    }
    let checkout = Checkout { options: &workspace.options()?, shop, unsaved: &unsaved };
    match workers(checkout.options)?
        .install(|| rector.process(checkout, path.as_ref(), Extent::Nearby))
    {
        Ok(outcome) => match outcome.faults.first() {
            Some(fault) => anyhow::bail!("Rector cannot process {path}: {}", fault.message),
            None => Ok(outcome.changes.into_iter().next()),
        },
        // It has never been saved, or lies outside the shop.
        Err(Error::Refused(_)) => Ok(None),
        Err(other) => Err(other.into()),
    }
}
