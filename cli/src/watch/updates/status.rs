//! What the tools of `magesnap mcp` ask of the updates.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Change, Updates};
use crate::watch::lead::Leader;

/// How often a question that waits looks at the leader, who cannot wake it.
const LOOK_INTERVAL: Duration = Duration::from_millis(20);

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

impl Updates {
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
        let (behind_since, fault) = self.lag();
        let state = self.state();
        let stage = if state.follows { "by another magesnap" } else { "starting" };
        let due = behind_since.map(|_| stage.to_owned());
        Status {
            follows: state.follows,
            updating: state.update.as_ref().map(|progress| progress.status()).or(due),
            fault,
            embedding: state.embedding.as_ref().map(|progress| progress.status()),
            vectors_fault: state.vectors_fault.clone(),
        }
    }

    /// Waits until the known changes are in the snapshot, or the oldest is `patience` old. So a
    /// long build holds up the first questions alone.
    pub fn wait_for_update(&self, patience: Duration) {
        self.look_at_stamps();
        let asked = Instant::now();
        while self.lag().0.is_some_and(|since| since.min(asked).elapsed() < patience) {
            drop(self.wait(self.state(), LOOK_INTERVAL));
        }
    }

    /// Since when the snapshot is behind the shop, and why the last update failed.
    fn lag(&self) -> (Option<Instant>, Option<String>) {
        let state = self.state();
        let own = state.behind_since();
        match state.follows.then(|| Leader::new(&self.snapshot)) {
            None => (own, state.fault.clone()),
            Some(Leader::Idle { fault }) => (own, fault),
            Some(Leader::Behind { since }) => (own.or(Some(since)), None),
            // A follower is about to take over, and will then update.
            Some(Leader::Gone) => (own.or(Some(Instant::now())), None),
        }
    }

    /// Notes that the keeper could not start, and returns when it is asked to try again.
    pub fn wait_for_start(&self, fault: String) {
        self.edit(|state| (state.pending, state.fault) = (None, Some(fault)));
        drop(self.changed.wait_while(self.state(), |state| state.pending.is_none()));
    }
}
