//! What the threads of a watch share: the changes that wait for a build, and how the builds stand.

mod status;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub use self::status::Status;
use super::lead::Lead;
use super::stamps::Stamps;
use magesnap_indexer::build::{BuildOptions, Progress};

/// An editor saves a file in several steps.
const QUIET_AFTER_EDIT: Duration = Duration::from_millis(15);
const GIT_LOOK_INTERVAL: Duration = Duration::from_millis(120);
/// More events than these come from a tool, such as git or Composer, which pauses for longer.
const BURST: usize = 25;
const QUIET_AFTER_BURST: Duration = Duration::from_secs(2);
/// Files that never come to rest must not keep the others out of the snapshot.
const LONGEST_DELAY: Duration = Duration::from_secs(30);

pub struct Updates {
    state: Mutex<State>,
    changed: Condvar,
    /// It exists while git changes the work tree.
    git_lock: PathBuf,
    snapshot: PathBuf,
}

#[derive(Default)]
struct State {
    follows: bool,
    lead: Option<Lead>,
    stamps: Stamps,
    pending: Option<Pending>,
    /// When the oldest change that the running update covers was noticed.
    updating_since: Option<Instant>,
    update: Option<Arc<Progress>>,
    fault: Option<String>,
    embedding: Option<Arc<Progress>>,
    /// While it is set, no embedding starts.
    vectors_fault: Option<String>,
    vectors_fault_is_new: bool,
}

#[derive(PartialEq)]
pub(super) enum Change {
    /// The file at this path of the shop.
    Saved(String),
    /// Files that only a walk can tell.
    File,
    /// One came, went or moved, or the rules for them changed.
    Folder,
}

pub(super) struct Pending {
    pub folders_changed: bool,
    /// The files that have changed, if all are known.
    pub saved: Option<BTreeSet<String>>,
    since: Instant,
    last: Instant,
    events: usize,
}

impl Updates {
    /// A first update is due.
    pub(super) fn new(options: &BuildOptions) -> Self {
        let (state, changed) = Default::default();
        let git_lock = options.root.join(".git/index.lock");
        let updates = Self { state, changed, git_lock, snapshot: options.output.clone() };
        updates.note(Change::Folder);
        updates
    }

    pub(super) fn lead(&self, lead: Lead) {
        self.edit(|state| {
            (state.follows, state.lead, state.pending) = (false, Some(lead), None);
            state.note(Change::Folder);
        });
    }

    pub(super) fn leads(&self) -> bool {
        self.state().lead.as_ref().is_some_and(Lead::is_held)
    }

    pub fn follows(&self) -> bool {
        self.state().follows
    }

    /// Says whether this is news.
    pub(super) fn follow(&self) -> bool {
        let is_news = !self.follows();
        if is_news {
            self.edit(|state| {
                (state.follows, state.lead, state.pending) = (true, None, None);
                state.stamps = Stamps::default();
            });
        }
        is_news
    }

    pub(super) fn keep_stamps(&self, stamps: Stamps) {
        self.state().stamps = stamps;
    }

    pub(super) fn look_at_stamps(&self) {
        if self.state().stamps.renew() {
            self.note(Change::Folder);
        }
    }

    pub(super) fn note(&self, change: Change) {
        self.edit(|state| state.note(change));
    }

    /// Takes the pending changes once they have come to rest. Gives up if none comes for `tick`.
    pub(super) fn begin_update(
        &self,
        tick: Duration,
        progress: fn() -> Progress,
    ) -> Option<(Pending, Arc<Progress>)> {
        let mut state = self.state();
        if state.pending.is_none() {
            state = self.wait(state, tick);
        }
        while let Some(delay) = self.delay(state.pending.as_ref()?) {
            state = self.wait(state, delay);
        }
        let pending = state.pending.take()?;
        state.updating_since = Some(pending.since);
        Some((pending, Arc::clone(state.update.insert(Arc::new(progress())))))
    }

    fn delay(&self, pending: &Pending) -> Option<Duration> {
        let quiet = if pending.events > BURST { QUIET_AFTER_BURST } else { QUIET_AFTER_EDIT };
        // A lock that a killed git has left must not delay every update.
        let git_is_busy = || {
            let modified = self.git_lock.metadata().and_then(|lock| lock.modified());
            modified.is_ok_and(|at| at.elapsed().unwrap_or_default() < LONGEST_DELAY)
        };
        let delay = quiet.checked_sub(pending.last.elapsed());
        let delay = delay.or_else(|| git_is_busy().then_some(GIT_LOOK_INTERVAL));
        delay.filter(|_| pending.since.elapsed() < LONGEST_DELAY)
    }

    /// A bar leaves the terminal with its last owner, and must do so before a line is written.
    pub(super) fn put_away_progress(&self, progress: Arc<Progress>) {
        self.edit(|state| state.update = None);
        drop(progress);
    }

    pub(super) fn end_update(&self, fault: Option<String>) {
        self.edit(|state| (state.updating_since, state.fault) = (None, fault));
    }

    pub(super) fn is_embedding(&self) -> bool {
        self.state().embedding.is_some()
    }

    /// Nothing if embedding is under way, or has failed and nobody has asked for it again.
    pub(super) fn begin_embedding(&self) -> Option<Arc<Progress>> {
        let mut state = self.state();
        let is_free = state.embedding.is_none() && state.vectors_fault.is_none();
        is_free.then(|| Arc::clone(state.embedding.insert(Arc::new(Progress::silent()))))
    }

    /// The update that this brings about takes the vectors in, or tells of the fault.
    pub(super) fn end_embedding(&self, fault: Option<String>) {
        self.edit(|state| {
            state.note(Change::File);
            state.vectors_fault_is_new = fault.is_some();
            (state.embedding, state.vectors_fault) = (None, fault);
        });
    }

    /// Why there are no vectors, once.
    pub(super) fn news_of_vectors(&self) -> Option<String> {
        let mut state = self.state();
        std::mem::take(&mut state.vectors_fault_is_new).then(|| state.vectors_fault.clone())?
    }

    fn edit(&self, edit: impl FnOnce(&mut State)) {
        let state = &mut *self.state();
        let before = state.behind_since();
        edit(state);
        let since = state.behind_since();
        if let Some(lead) = state.lead.as_mut().filter(|_| since != before) {
            let told = match since {
                Some(since) => lead.tell_behind(since),
                None => lead.tell_idle(state.fault.as_deref()),
            };
            told.unwrap_or_else(|cause| tracing::warn!("cannot tell the other watches: {cause}"));
        }
        self.changed.notify_all();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(&self, state: MutexGuard<'a, State>, longest: Duration) -> MutexGuard<'a, State> {
        self.changed.wait_timeout(state, longest).unwrap_or_else(PoisonError::into_inner).0
    }
}

impl State {
    fn note(&mut self, change: Change) {
        let (now, saved) = (Instant::now(), Some(BTreeSet::new()));
        let first = Pending { folders_changed: false, saved, since: now, last: now, events: 0 };
        let pending = self.pending.get_or_insert(first);
        pending.folders_changed |= change == Change::Folder;
        match (change, &mut pending.saved) {
            (Change::Saved(path), Some(saved)) => drop(saved.insert(path)),
            (_, saved) => *saved = None,
        }
        (pending.last, pending.events) = (now, pending.events + 1);
    }

    fn behind_since(&self) -> Option<Instant> {
        self.updating_since.or(self.pending.as_ref().map(|pending| pending.since))
    }
}
