//! Keeps a snapshot up to date with a shop whose files change.
//!
//! Of the processes that do so for one snapshot, one leads: it alone watches and embeds. The
//! others wait to take its place.

mod builds;
mod changes;
mod lead;
mod stamps;
mod updates;
mod vectors;

use std::convert::Infallible;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

pub use self::updates::{Status, Updates};

use self::builds::Builds;
use self::changes::{ChangeFeed, Polled};
use self::lead::Lead;
use self::vectors::Vectors;
use magesnap_indexer::build::{BuildOptions, Built, Progress};

/// How often a follower tries to take the lead, and the leader looks where its links lead.
const TICK: Duration = Duration::from_millis(250);
/// After two minutes without a save, the model is unloaded.
const TICKS_TO_REST: u64 = 480;

/// Gives the options for the shop at a root, by its settings as they are now.
pub type ReadOptions = fn(&Path) -> Result<BuildOptions>;

pub struct Keeper {
    /// As they were at the start.
    options: BuildOptions,
    read_options: ReadOptions,
    poll: bool,
    progress: fn() -> Progress,
    updates: Arc<Updates>,
}

/// What a [`Keeper`] tells of its work.
pub enum Event<'a> {
    Following,
    Watching,
    /// File events are not to be had, for this reason.
    Polling(String),
    /// They are to be had for all but `vendor/`.
    PollingVendor(String),
    Published(&'a Built, Duration),
    Failed(&'a str),
    Embedding,
    NoVectors(&'a str),
}

impl Keeper {
    pub fn new(
        options: BuildOptions,
        read_options: ReadOptions,
        poll: bool,
        progress: fn() -> Progress,
    ) -> Self {
        Self { updates: Arc::new(Updates::new(&options)), options, read_options, poll, progress }
    }

    pub fn options(&self) -> &BuildOptions {
        &self.options
    }

    pub fn updates(&self) -> &Arc<Updates> {
        &self.updates
    }

    /// Fails only if at the start there is no shop, or no place for its snapshot. A build that
    /// fails is told, and the next change brings another.
    pub fn run(&self, tell: &(dyn Fn(Event<'_>) + Sync)) -> Result<Infallible> {
        crate::memory::use_small_pages();
        // Only the leader has one.
        let mut source = None;
        self.settle_lead(&mut source, tell)?;
        let mut vectors = Vectors::new(&self.options);
        let (mut builds, mut published) = (Builds::default(), None);
        let mut idle_ticks = 0_u64;
        loop {
            let Some((pending, progress)) = self.updates.begin_update(TICK, self.progress) else {
                // While the shop is away the last source stays, and notices its return.
                self.settle_lead(&mut source, tell).ok();
                self.updates.look_at_stamps();
                idle_ticks += 1;
                if idle_ticks == TICKS_TO_REST {
                    builds.rest();
                }
                // Threads that have ended, and the last questions, give their memory back later.
                if idle_ticks.is_power_of_two() || idle_ticks.is_multiple_of(TICKS_TO_REST / 8) {
                    crate::memory::release();
                }
                continue;
            };
            idle_ticks = 0;
            let read = (self.read_options)(&self.options.root);
            read.iter().for_each(|options| vectors.follow_options(options));
            // This comes before the build, so that whatever the build does not see is noticed.
            if pending.folders_changed && !self.updates.follows() {
                source = Some(self.next_source(source.as_ref(), vectors.options(), tell));
            }
            if let Some(fault) = self.updates.news_of_vectors() {
                tell(Event::NoVectors(&fault));
            }
            let started = Instant::now();
            let options = vectors.options_for_update(&self.updates);
            let outcome = match read {
                Ok(_) => builds.update(&options, pending.saved, &progress),
                Err(error) => builds.fail(&error),
            };
            self.updates.put_away_progress(progress);
            match &outcome {
                Ok(built) => {
                    let id = Some(built.manifest.id());
                    if std::mem::replace(&mut published, id) != published {
                        tell(Event::Published(built, started.elapsed()));
                    }
                    if source.is_some() && vectors.follow_up(&options, &self.updates) {
                        tell(Event::Embedding);
                    }
                }
                Err(fault) => tell(Event::Failed(fault)),
            }
            self.updates.end_update(outcome.err());
        }
    }

    fn settle_lead(&self, source: &mut Option<ChangeFeed>, tell: &dyn Fn(Event<'_>)) -> Result<()> {
        if self.updates.leads() {
            return Ok(());
        }
        if let Some(lead) = Lead::take(&self.options)? {
            self.updates.lead(lead);
        } else if self.updates.follow() {
            *source = None;
            tell(Event::Following);
        }
        Ok(())
    }

    fn next_source(
        &self,
        last: Option<&ChangeFeed>,
        options: &BuildOptions,
        tell: &dyn Fn(Event<'_>),
    ) -> ChangeFeed {
        let first = if self.poll { Polled::All } else { Polled::Nothing };
        let least = last.map_or(first, |last| last.polled);
        let mut fault = None;
        let events = [Polled::Nothing, Polled::Vendor]
            .into_iter()
            .filter(|it| *it >= least)
            .find_map(|polled| {
                ChangeFeed::events(options, polled, &self.updates)
                    .map_err(|it| fault = Some(it))
                    .ok()
            });
        match (&events, fault) {
            (Some(_), Some(cause)) => tell(Event::PollingVendor(cause.to_string())),
            (None, Some(cause)) => tell(Event::Polling(cause.to_string())),
            (_, None) => {}
        }
        let source = events.unwrap_or_else(|| ChangeFeed::polling(options, &self.updates));
        if last.is_none() {
            tell(Event::Watching);
        }
        source
    }
}

impl fmt::Display for Event<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Following => f.write_str(
                "Another magesnap keeps this snapshot up to date. This one takes over when it ends.",
            ),
            Self::Watching => f.write_str("Watching for changes."),
            Self::Polling(cause) => write!(f, "No file events ({cause}), so polling for changes."),
            Self::PollingVendor(cause) => {
                write!(f, "No file events for vendor/ ({cause}), so polling for changes there.")
            }
            Self::Published(built, took) => {
                write!(f, "Built snapshot {} in {:.1} s.", built.manifest.id(), took.as_secs_f64())
            }
            Self::Failed(fault) => write!(f, "The update failed: {fault}"),
            Self::Embedding => {
                f.write_str("Making vectors in the background. Until then search goes by words.")
            }
            Self::NoVectors(fault) => write!(f, "Search goes by words alone: {fault}"),
        }
    }
}
