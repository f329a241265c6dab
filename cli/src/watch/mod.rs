//! Keeps a snapshot up to date with a shop whose files change.
//!
//! Of the processes that do so for one snapshot, one leads: it alone watches and embeds. The
//! others wait to take its place.

mod board;
mod changes;
mod vectors;

use std::convert::Infallible;
use std::fmt;
use std::fs::{self, File, TryLockError};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

pub use self::board::{Board, Status};

use self::changes::Changes;
use self::vectors::Vectors;
use magesnap_indexer::build::{self, BuildOptions, Built, Progress};
use magesnap_indexer::walk;

/// The leader holds it. It is not the store's lock, so `magesnap index` can run in between builds.
const LEADER_LOCK: &str = ".watch";
/// How often a follower tries to take the lead.
const TICK: Duration = Duration::from_millis(500);

pub struct Keeper {
    options: BuildOptions,
    poll: bool,
    progress: fn() -> Progress,
    board: Arc<Board>,
}

/// What a [`Keeper`] tells of its work.
pub enum Event<'a> {
    Following,
    Watching,
    /// File events are not to be had, for this reason.
    Polling(String),
    Published(&'a Built, Duration),
    Failed(&'a str),
    Embedding,
    NoVectors(&'a str),
}

struct Lead {
    changes: Changes,
    _lock: File,
}

impl Keeper {
    pub fn new(options: BuildOptions, poll: bool, progress: fn() -> Progress) -> Self {
        Self { board: Arc::new(Board::new(&options.root)), options, poll, progress }
    }

    pub fn options(&self) -> &BuildOptions {
        &self.options
    }

    pub fn board(&self) -> &Arc<Board> {
        &self.board
    }

    /// Fails only if there is no shop, or no place for its snapshot. A build that fails is told,
    /// and the next change brings another.
    pub fn run(&self, tell: &(dyn Fn(Event<'_>) + Sync)) -> Result<Infallible> {
        let mut lead = self.try_to_lead()?;
        if lead.is_none() {
            self.board.follow();
            tell(Event::Following);
        }
        let mut vectors = Vectors::new(&self.options);
        let mut published = None;
        loop {
            let Some((pending, progress)) = self.board.begin_update(TICK, self.progress) else {
                if lead.is_none() {
                    lead = self.try_to_lead()?;
                }
                continue;
            };
            if let Some(Lead { changes, .. }) = &mut lead {
                changes.follow_folders(&pending, tell);
            }
            if let Some(fault) = self.board.news_of_vectors() {
                tell(Event::NoVectors(&fault));
            }
            let started = Instant::now();
            let options = vectors.options_for_update(&self.board);
            let outcome = build_in_turn(&options, &progress);
            self.board.put_away_progress(progress);
            match &outcome {
                Ok(built) => {
                    let id = Some(built.manifest.id());
                    if std::mem::replace(&mut published, id) != published {
                        tell(Event::Published(built, started.elapsed()));
                    }
                    if lead.is_some() && vectors.follow_up(&options, &self.board) {
                        tell(Event::Embedding);
                    }
                }
                Err(fault) => tell(Event::Failed(fault)),
            }
            self.board.end_update(outcome.err());
        }
    }

    fn try_to_lead(&self) -> Result<Option<Lead>> {
        let BuildOptions { root, output, .. } = &self.options;
        if !output.is_dir() {
            // A wrong root must leave no folder behind.
            walk::walk(root, &self.options.walk)?;
        }
        let lock = || {
            fs::create_dir_all(output)?;
            let file = File::create(output.join(LEADER_LOCK))?;
            match file.try_lock() {
                Ok(()) => Ok(Some(file)),
                Err(TryLockError::WouldBlock) => Ok(None),
                Err(TryLockError::Error(cause)) => Err(cause),
            }
        };
        let lock = lock().with_context(|| format!("cannot write to {}", output.display()))?;
        Ok(lock.map(|lock| {
            self.board.lead();
            Lead { changes: Changes::new(&self.options, self.poll, &self.board), _lock: lock }
        }))
    }
}

/// No fault of one build, a panic included, may end the watch.
fn build_in_turn(options: &BuildOptions, progress: &Progress) -> Result<Built, String> {
    catch_unwind(AssertUnwindSafe(|| build::build_in_turn(options, progress)))
        .unwrap_or_else(|_| Err(anyhow!("it hit a fault in magesnap; the log has the place")))
        .map_err(|error| format!("{error:#}"))
}

impl fmt::Display for Event<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Following => f.write_str(
                "Another magesnap keeps this snapshot up to date. This one takes over when it ends.",
            ),
            Self::Watching => f.write_str("Watching for changes."),
            Self::Polling(cause) => write!(f, "No file events ({cause}), so polling for changes."),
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
