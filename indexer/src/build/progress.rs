//! How far a build is: a bar on a terminal, a few plain lines elsewhere.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// A CI log gets a line no more often than this.
const LINE_INTERVAL: Duration = Duration::from_secs(10);

/// Shared by the threads of one build, and by whoever watches or stops it.
pub struct Progress {
    bar: ProgressBar,
    /// When the last plain line was written, if plain lines are wanted.
    last_line: Option<Mutex<Instant>>,
    stopping: AtomicBool,
}

#[derive(Debug, thiserror::Error)]
#[error("the build was stopped; the next one takes up its finished work")]
pub struct Stopped;

impl Progress {
    pub fn on_stderr() -> Self {
        if !std::io::stderr().is_terminal() {
            return Self::new(ProgressBar::hidden(), Some(Mutex::new(Instant::now())));
        }
        let bar = ProgressBar::new(0);
        if let Ok(style) =
            ProgressStyle::with_template("{msg:9} {wide_bar} {pos}/{len} files, {elapsed}")
        {
            bar.set_style(style);
        }
        bar.enable_steady_tick(Duration::from_millis(200));
        Self::new(bar, None)
    }

    pub fn silent() -> Self {
        Self::new(ProgressBar::hidden(), None)
    }

    fn new(bar: ProgressBar, last_line: Option<Mutex<Instant>>) -> Self {
        bar.set_length(0);
        Self { bar, last_line, stopping: AtomicBool::new(false) }
    }

    pub(super) fn enter(&self, phase: &'static str) {
        tracing::debug!("{phase} at {:.0?}", self.bar.elapsed());
        self.bar.set_message(phase);
    }

    pub(super) fn expect(&self, files: usize) {
        self.bar.inc_length(files as u64);
    }

    pub(super) fn advance(&self, files: usize) {
        self.bar.inc(files as u64);
        let Some(last_line) = &self.last_line else { return };
        let mut last_line = last_line.lock().unwrap_or_else(PoisonError::into_inner);
        if last_line.elapsed() >= LINE_INTERVAL {
            *last_line = Instant::now();
            // A closed log is no reason to give up a build.
            writeln!(std::io::stderr(), "{}", self.status()).ok();
        }
    }

    /// Such as `indexing: 1200 of 54000 files`.
    pub fn status(&self) -> String {
        let total = self.bar.length().unwrap_or_default();
        format!("{}: {} of {total} files", self.bar.message(), self.bar.position())
    }

    /// Makes the build end at its next segment.
    pub fn stop(&self) {
        self.stopping.store(true, Ordering::Relaxed);
    }

    pub(super) fn check_stop(&self) -> Result<(), Stopped> {
        if self.stopping.load(Ordering::Relaxed) { Err(Stopped) } else { Ok(()) }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
