//! The builds of a watch. After a plain save, one follows on from the last without a walk.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Error, Result, anyhow};
use magesnap_format::Snapshot;
use magesnap_indexer::build::{self, BuildOptions, Built, Progress};

#[derive(Default)]
pub struct Builds {
    /// What the last build published, unless it failed and so may have missed a change.
    last: Option<Snapshot>,
}

impl Builds {
    /// `saved` are all the files that have changed since the last build, if they are known. No
    /// fault of one build, a panic included, may end the watch.
    pub fn update(
        &mut self,
        options: &BuildOptions,
        saved: Option<BTreeSet<String>>,
        progress: &Progress,
    ) -> Result<Built, String> {
        let has_same_model =
            |it: &Snapshot| it.manifest().model.is_some() == options.model.is_some();
        let last = self.last.take().filter(|last| saved.is_some() && has_same_model(last));
        let build = |options: &BuildOptions, progress: &Progress| {
            // A whole build mends what made this one fail, or else meets the same fault.
            let built = last.as_ref().zip(saved.as_ref()).and_then(|(last, saved)| {
                build::update_saved(options, last, saved, progress).ok()?
            });
            built.map_or_else(|| build::build(options, progress), Ok)
        };
        let built = catch_unwind(AssertUnwindSafe(|| build::in_turn(options, progress, build)))
            .unwrap_or_else(|_| Err(anyhow!("it hit a fault in magesnap; the log has the place")))
            .or_else(|error| self.fail(&error))?;
        self.last = Some(match last {
            Some(last) => last.successor(built.manifest.clone()),
            None => Snapshot::new(&options.output, built.manifest.clone()),
        });
        Ok(built)
    }

    pub fn fail(&mut self, error: &Error) -> Result<Built, String> {
        self.last = None;
        Err(format!("{error:#}"))
    }
}
