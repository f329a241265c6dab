//! The builds of a watch. After a plain save, one follows on from the last without a walk.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Error, Result, anyhow};
use magesnap_format::Snapshot;
use magesnap_indexer::build::{self, BuildOptions, Built, Progress};
use magesnap_indexer::embed::{Embedder, ModelOptions};

#[derive(Default)]
pub struct Builds {
    /// What the last build published, unless it failed and so may have missed a change.
    last: Option<Snapshot>,
    /// That of the last saves, with its model loaded and the words that it has met.
    embedder: Option<(ModelOptions, Embedder)>,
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
        if last.is_none() || self.embedder.as_ref().map(|it| &it.0) != options.model.as_ref() {
            self.embedder = None;
        }
        if let (None, Some(model), Some(_)) = (&self.embedder, &options.model, &last) {
            self.embedder = Embedder::prepare(model).ok().map(|it| (model.clone(), it));
        }
        let embedder = self.embedder.as_ref().map(|(_, embedder)| embedder);
        let last = last.filter(|_| embedder.is_some() == options.model.is_some());
        let build = |options: &BuildOptions, progress: &Progress| {
            // A whole build mends what made this one fail, or else meets the same fault.
            let built = last.as_ref().zip(saved.as_ref()).and_then(|(last, saved)| {
                build::update_saved(options, last, saved, embedder, progress).ok()?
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

    /// Lets go of what only speeds up the next save.
    pub fn rest(&mut self) {
        self.embedder = None;
    }

    pub fn fail(&mut self, error: &Error) -> Result<Built, String> {
        self.last = None;
        Err(format!("{error:#}"))
    }
}
