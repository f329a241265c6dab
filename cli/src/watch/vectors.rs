//! Wiring and text first, vectors after.
//!
//! A shop's first vectors wait for a download, and then for the model. They are made in a store of
//! their own, so that edits keep reaching the snapshot meanwhile, and no update undoes their
//! progress. One update then takes them over, and from there on each embeds the few cards that
//! changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use magesnap_format::{Manifest, Store};

use super::{Builds, Updates};
use magesnap_indexer::build::BuildOptions;
use magesnap_indexer::embed::Embedder;

const SIDE_STORE: &str = ".vectors";

pub struct Vectors {
    options: BuildOptions,
    side: PathBuf,
    /// The identity of the embedder, once its files have been found.
    embedder: Option<String>,
}

impl Vectors {
    pub fn new(options: &BuildOptions) -> Self {
        Self { options: options.clone(), side: options.output.join(SIDE_STORE), embedder: None }
    }

    /// The last that could be read.
    pub fn options(&self) -> &BuildOptions {
        &self.options
    }

    pub fn follow_options(&mut self, options: &BuildOptions) {
        self.embedder.take_if(|_| self.options.model != options.model);
        self.options.clone_from(options);
    }

    /// With vectors only if most of them are made already.
    pub fn options_for_update(&mut self, updates: &Updates) -> BuildOptions {
        let (options, side) = (self.options.clone(), self.side.clone());
        if self.are_in(&options.output) {
            options
        } else if !updates.is_embedding() && self.are_in(&side) {
            BuildOptions { base: Some(side), ..options }
        } else {
            BuildOptions { model: None, ..options }
        }
    }

    /// After an update with `used`, sets about the vectors that it lacks, and says if it has.
    pub fn follow_up(&self, used: &BuildOptions, updates: &Arc<Updates>) -> bool {
        if used.model.is_some() || self.options.model.is_none() {
            if !updates.is_embedding() {
                Store::remove(&self.side).ok();
            }
            return false;
        }
        let Some(progress) = updates.begin_embedding() else { return false };
        let (output, base) = (self.side.clone(), Some(self.options.output.clone()));
        let options = BuildOptions { output, base, ..self.options.clone() };
        let updates = Arc::clone(updates);
        let build = move || Builds::default().update(&options, None, &progress);
        std::thread::spawn(move || updates.end_embedding(build().err()));
        true
    }

    fn are_in(&mut self, store: &Path) -> bool {
        let Some(model) = &self.options.model else { return false };
        let Ok(Manifest { model: Some(_), segments, .. }) = Manifest::read(store) else {
            return false;
        };
        if self.embedder.is_none() {
            self.embedder = Embedder::prepare(model).ok().map(|made| made.identity().to_owned());
        }
        self.embedder.is_some() && segments.iter().any(|segment| segment.embedder == self.embedder)
    }
}
