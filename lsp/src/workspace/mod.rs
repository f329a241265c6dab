//! What the threads share: the open documents, the saved snapshot, and the last state made of both.

mod follow;
mod link;
mod state;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use magesnap_analysis::{Deadline, Error};
use magesnap_indexer::build::BuildOptions;
use magesnap_refactor::rector::Change;
use magesnap_server::mount::Served;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use self::state::{Document, State};
use crate::client::Client;
use crate::text::Text;
use crate::{STACK_SIZE, Watch, spawn};

pub struct Workspace {
    pub root: PathBuf,
    pub client: Arc<Client>,
    /// Linking and checking have threads of their own, so that no request queues behind them.
    pub workers: ThreadPool,
    watch: Box<dyn Watch>,
    shared: Mutex<Shared>,
    changed: Condvar,
}

#[derive(Default)]
struct Shared {
    documents: BTreeMap<PathBuf, Arc<Document>>,
    /// How often the editor has opened, changed or closed one.
    edits: u64,
    /// The document that was changed last, and the edits before it began to be.
    typing: Option<(PathBuf, u64)>,
    saved: Option<Arc<Served>>,
    /// No snapshot is on its way.
    has_failed: bool,
    state: Option<Arc<State>>,
    is_link_due: bool,
    /// By path, what Rector would change, with the text that it was shown.
    rector_changes: BTreeMap<String, (Arc<Text>, Arc<Change>)>,
}

impl Workspace {
    pub fn start(watch: Box<dyn Watch>, client: Arc<Client>) -> Result<Arc<Self>> {
        let options = watch.options()?;
        let workers = ThreadPoolBuilder::new().stack_size(STACK_SIZE).build()?;
        let (root, (shared, changed)) = (options.root.clone(), Default::default());
        let workspace = Arc::new(Self { root, client, workers, watch, shared, changed });
        let (followed, linked) = (Arc::clone(&workspace), Arc::clone(&workspace));
        let snapshot = options.output.clone();
        spawn(move || follow::run(&followed, snapshot))?;
        spawn(move || link::run(&linked, options))?;
        Ok(workspace)
    }

    /// By the shop's settings as they are now.
    pub fn options(&self) -> Result<BuildOptions> {
        self.watch.options()
    }

    pub fn document(&self, file: &Path) -> Option<Arc<Document>> {
        self.shared().documents.get(file).cloned()
    }

    /// Opens or changes a document, or with nothing closes it.
    pub fn set_document(&self, file: PathBuf, document: Option<Document>) {
        self.change(|shared| {
            let replaced = match document {
                Some(document) => shared.documents.insert(file.clone(), Arc::new(document)),
                None => shared.documents.remove(&file).and(None),
            };
            let typing = shared.typing.take().filter(|(last, _)| *last == file);
            shared.typing = replaced.map(|_| typing.unwrap_or((file, shared.edits)));
            shared.edits += 1;
        });
    }

    /// Nothing if Rector has not seen the text that the document has in `state`.
    pub fn rector_change(&self, state: &State, path: &str) -> Option<Arc<Change>> {
        let (text, change) = self.shared().rector_changes.get(path).cloned()?;
        Arc::ptr_eq(&text, &state.documents.get(path)?.text).then_some(change)
    }

    pub fn set_rector_change(&self, path: &str, text: &Arc<Text>, change: Option<Change>) {
        if change.is_none() && !self.shared().rector_changes.contains_key(path) {
            return;
        }
        self.change(|Shared { rector_changes, .. }| {
            // A text that only this holds has been edited or closed.
            rector_changes.retain(|other, (text, _)| other != path && Arc::strong_count(text) > 1);
            rector_changes
                .extend(change.map(|it| (path.to_owned(), (Arc::clone(text), it.into()))));
        });
    }

    /// The edits so far, but for the latest ones if they are all in `except`.
    pub fn edits(&self, except: Option<&Path>) -> u64 {
        let shared = self.shared();
        let typing = shared.typing.as_ref().filter(|(file, _)| Some(file.as_path()) == except);
        typing.map_or(shared.edits, |(_, before)| *before)
    }

    /// The first state that has that many edits. There is none if the shop cannot be indexed.
    pub fn state_after(&self, edits: u64, deadline: &Deadline) -> Result<Option<Arc<State>>> {
        let shared = self.wait_for(|shared| match &shared.state {
            _ if deadline.has_passed() => true,
            Some(state) => state.edits >= edits,
            None => shared.has_failed,
        });
        if deadline.has_passed() { Err(Error::TimedOut.into()) } else { Ok(shared.state.clone()) }
    }

    /// Waits for a state that is the latest, and is not `last`.
    pub fn next_state(&self, last: Option<&Arc<State>>) -> Option<Arc<State>> {
        let is_new = |state: &Arc<State>| {
            !state.outdated.has_passed() && last.is_none_or(|last| !Arc::ptr_eq(last, state))
        };
        self.wait_for(|shared| shared.state.as_ref().is_some_and(is_new)).state.clone()
    }

    /// Has those that wait look at their deadlines.
    pub fn wake(&self) {
        let _shared = self.shared();
        self.changed.notify_all();
    }

    /// Asks for a new state, and stops the check of the present one.
    fn change(&self, change: impl FnOnce(&mut Shared)) {
        let mut shared = self.shared();
        change(&mut shared);
        shared.is_link_due = true;
        shared.state.iter().for_each(|state| state.outdated.cancel());
        self.changed.notify_all();
    }

    fn wait_for(&self, holds: impl Fn(&Shared) -> bool) -> MutexGuard<'_, Shared> {
        let waited = self.changed.wait_while(self.shared(), |shared| !holds(shared));
        waited.unwrap_or_else(PoisonError::into_inner)
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
