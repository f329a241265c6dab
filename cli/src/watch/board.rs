//! What the threads of a watch share: the changes that wait for a build, and how the builds stand.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;

use magesnap_indexer::build::Progress;

/// An editor saves a file in several steps.
const QUIET_AFTER_EDIT: Duration = Duration::from_millis(120);
/// More events than these come from a tool, such as git or Composer, which pauses for longer.
const BURST: usize = 25;
const QUIET_AFTER_BURST: Duration = Duration::from_secs(2);
/// Files that never come to rest must not keep the others out of the snapshot.
const LONGEST_DELAY: Duration = Duration::from_secs(30);

pub struct Board {
    state: Mutex<State>,
    changed: Condvar,
    /// It exists while git changes the work tree.
    git_lock: PathBuf,
}

#[derive(Default)]
struct State {
    follows: bool,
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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    File,
    /// One came, went or moved, or the rules for them changed.
    Folder,
}

#[derive(Clone, Copy)]
pub(super) struct Pending {
    pub folders_changed: bool,
    since: Instant,
    last: Instant,
    events: usize,
}

#[derive(Debug, Serialize)]
pub struct Status {
    /// Another process watches the shop.
    pub follows: bool,
    /// How far the update is, if one is due or running.
    pub updating: Option<String>,
    /// Why the last update failed.
    pub fault: Option<String>,
    pub embedding: Option<String>,
    pub vectors_fault: Option<String>,
}

/// For the tools of `magesnap mcp`.
impl Board {
    /// Asks for an update, and lets vectors be tried again.
    pub fn start(&self) {
        self.edit(|state| state.vectors_fault = None);
        self.note(Change::Folder);
    }

    /// Stops the builds under way. The next change starts an update, but no embedding.
    pub fn stop(&self) {
        let state = self.state();
        state.update.iter().chain(&state.embedding).for_each(|progress| progress.stop());
    }

    pub fn status(&self) -> Status {
        let state = self.state();
        let due = state.behind_since().map(|_| "starting".to_owned());
        Status {
            follows: state.follows,
            updating: state.update.as_ref().map(|progress| progress.status()).or(due),
            fault: state.fault.clone(),
            embedding: state.embedding.as_ref().map(|progress| progress.status()),
            vectors_fault: state.vectors_fault.clone(),
        }
    }

    /// Waits until the known changes are in the snapshot, or the oldest is `patience` old. So a
    /// long build holds up the first questions alone.
    pub fn wait_for_update(&self, patience: Duration) {
        let (mut state, asked) = (self.state(), Instant::now());
        while let Some(since) = state.behind_since()
            && let Some(left) = patience.checked_sub(since.min(asked).elapsed())
        {
            state = self.wait(state, left);
        }
    }

    /// Notes that the keeper could not start, and returns when it is asked to try again.
    pub fn wait_for_start(&self, fault: String) {
        self.edit(|state| (state.pending, state.fault) = (None, Some(fault)));
        drop(self.changed.wait_while(self.state(), |state| state.pending.is_none()));
    }
}

/// For the keeper.
impl Board {
    /// A first update is due.
    pub(super) fn new(root: &Path) -> Self {
        let (state, changed) = Default::default();
        let board = Self { state, changed, git_lock: root.join(".git/index.lock") };
        board.note(Change::Folder);
        board
    }

    pub(super) fn lead(&self) {
        self.edit(|state| state.follows = false);
        self.note(Change::Folder);
    }

    pub(super) fn follow(&self) {
        self.edit(|state| (state.follows, state.pending, state.fault) = (true, None, None));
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
        while let Some(delay) = self.delay(&state.pending?) {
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
        let delay = delay.or_else(|| git_is_busy().then_some(QUIET_AFTER_EDIT));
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
        edit(&mut self.state());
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
        let now = Instant::now();
        let first = Pending { folders_changed: false, since: now, last: now, events: 0 };
        let pending = self.pending.get_or_insert(first);
        pending.folders_changed |= change == Change::Folder;
        (pending.last, pending.events) = (now, pending.events + 1);
    }

    fn behind_since(&self) -> Option<Instant> {
        self.updating_since.or(self.pending.map(|pending| pending.since))
    }
}
