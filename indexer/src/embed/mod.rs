//! Finds the embedding model, runs it, and puts it into the snapshot.

mod download;
mod files;
mod onnx_runtime;
mod options;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use foldhash::HashMap;
use magesnap_format::manifest::{BlobEntry, ModelEntry};
use magesnap_format::{Role, Store};
use magesnap_models::{Encoder, Network, Pooling, Session};
use rayon::prelude::*;

pub use self::files::DEFAULT_MODEL;
use self::files::{ModelFile, ModelFiles};
use self::onnx_runtime::OnnxRuntime;
pub use self::options::ModelOptions;

const WAYS_OUT: &str = "name a folder that holds tokenizer.json and model.onnx with `--model DIR`, \
                        or index with `--no-vectors`";
/// A thread takes this many texts at a time: few enough that all threads end together.
const BATCH: usize = 16;

pub type Vector = Arc<[f32]>;

/// A model whose files are at hand. They are loaded when the first text comes.
pub struct Embedder {
    files: ModelFiles,
    /// Without it the engine is rten.
    runtime: Option<OnnxRuntime>,
    pooling: Pooling,
    query_prefix: String,
    dimensions: usize,
    identity: String,
    encoder: Mutex<Option<Arc<Encoder>>>,
    network: Mutex<Option<Arc<Network>>>,
    idle_sessions: Mutex<Vec<Box<dyn Session>>>,
    /// Segments share most of their words.
    vectors: Mutex<HashMap<String, Vector>>,
    /// Of all threads together.
    inference_time: Mutex<Duration>,
}

impl Embedder {
    pub fn prepare(options: &ModelOptions) -> Result<Self> {
        let runtime = OnnxRuntime::choose(options)?;
        let files = options.files()?;
        let identity = [
            files.onnx.sha256.as_str(),
            &files.tokenizer.sha256,
            options.pooling.as_str(),
            runtime.as_ref().map_or("rten", OnnxRuntime::build),
        ]
        .join(" ");
        let mut embedder = Self {
            dimensions: files::DEFAULT_DIMENSIONS,
            files,
            runtime,
            pooling: options.pooling,
            query_prefix: options.query_prefix.clone().unwrap_or_default(),
            identity,
            encoder: Mutex::default(),
            network: Mutex::default(),
            idle_sessions: Mutex::default(),
            vectors: Mutex::default(),
            inference_time: Mutex::default(),
        };
        if !embedder.files.is_default() {
            embedder.dimensions = embedder.probe()?;
        }
        Ok(embedder)
    }

    /// Equal for two embedders that give the same vector for every text.
    pub fn identity(&self) -> &str {
        &self.identity
    }

    pub fn query_prefix(&self) -> &str {
        &self.query_prefix
    }

    /// The vectors of `texts`, in order, each of length one.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vector>> {
        // While it waits for rten's pool, a thread of rayon's would take up other work, and might
        // come back here for a lock that it holds. A plain thread only waits.
        self.unknown(texts).par_chunks(BATCH).with_max_len(1).try_for_each(|texts| {
            std::thread::scope(|scope| scope.spawn(|| self.learn(texts)).join())
                .map_err(|_| self.unusable("its engine crashed"))?
        })?;
        let vectors = lock(&self.vectors);
        Ok(texts.iter().map(|text| Arc::clone(&vectors[*text])).collect())
    }

    /// Puts the model's files into the snapshot, unless it has them from its last build.
    pub fn store(&self, store: &Store, previous: Option<&ModelEntry>) -> Result<ModelEntry> {
        let (texts, time) = (lock(&self.vectors).len(), *lock(&self.inference_time));
        tracing::debug!("embedded {texts} texts in {time:.2?} of all threads together");
        let blob = |role, file: &ModelFile| -> Result<BlobEntry> {
            let mut earlier = previous.iter().flat_map(|model| &model.blobs);
            match earlier.find(|blob| blob.is(role) && blob.sha256 == file.sha256) {
                Some(blob) if store.adopt(store.dir(), blob)? => Ok(blob.clone()),
                _ => Ok(store.add_bytes(role, &file.read()?)?),
            }
        };
        Ok(ModelEntry {
            name: self.files.name.clone(),
            engine: if self.runtime.is_some() { "ort" } else { "rten" }.to_owned(),
            dimensions: self.dimensions,
            pooling: self.pooling.as_str().to_owned(),
            query_prefix: self.query_prefix.clone(),
            blobs: vec![
                blob(Role::MODEL, &self.files.onnx)?,
                blob(Role::TOKENIZER, &self.files.tokenizer)?,
            ],
        })
    }

    /// Gives the length of the model's vectors. The server has only rten, so rten must run it.
    fn probe(&self) -> Result<usize> {
        let vector = self.encoder()?.embed(&mut self.network()?.session(1), "a shopping cart");
        Ok(vector.map_err(|cause| self.unusable(cause))?.len())
    }

    fn unknown<'a>(&self, texts: &[&'a str]) -> Vec<&'a str> {
        let vectors = lock(&self.vectors);
        texts.iter().copied().filter(|text| !vectors.contains_key(*text)).collect()
    }

    fn learn(&self, texts: &[&str]) -> Result<()> {
        let encoder = self.encoder()?;
        let idle = lock(&self.idle_sessions).pop();
        let mut session = idle.map_or_else(|| self.new_session(), Ok)?;
        let started = Instant::now();
        // Another segment may have brought some of them meanwhile.
        for text in self.unknown(texts) {
            let vector = encoder.embed(session.as_mut(), text).map_err(|e| self.unusable(e))?;
            lock(&self.vectors).insert(text.to_owned(), vector.into());
        }
        *lock(&self.inference_time) += started.elapsed();
        lock(&self.idle_sessions).push(session);
        Ok(())
    }

    fn new_session(&self) -> Result<Box<dyn Session>> {
        let Some(runtime) = &self.runtime else { return Ok(Box::new(self.network()?.session(1))) };
        let session = runtime.session(&self.files.onnx.read()?);
        Ok(Box::new(session.map_err(|cause| self.unusable(cause))?))
    }

    fn encoder(&self) -> Result<Arc<Encoder>> {
        load_once(&self.encoder, || {
            let encoder = Encoder::new(&self.files.tokenizer.read()?, self.pooling);
            encoder.map(Arc::new).map_err(|cause| self.unusable(cause))
        })
    }

    fn network(&self) -> Result<Arc<Network>> {
        load_once(&self.network, || {
            Network::load(self.files.onnx.read()?).map_err(|cause| self.unusable(cause))
        })
    }

    fn unusable(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("cannot use the model {}: {cause}; {WAYS_OUT}", self.files.name)
    }
}

fn load_once<T>(
    slot: &Mutex<Option<Arc<T>>>,
    load: impl FnOnce() -> Result<Arc<T>>,
) -> Result<Arc<T>> {
    let mut slot = lock(slot);
    let loaded = slot.clone().map_or_else(load, Ok)?;
    Ok(Arc::clone(slot.insert(loaded)))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
