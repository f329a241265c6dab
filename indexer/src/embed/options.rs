//! The command line's choice of a model and of the engine that runs it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use magesnap_format::manifest::ModelEntry;
use magesnap_models::Pooling;

use super::files::ModelFiles;

#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Embedding model")]
pub struct ModelOptions {
    /// A Hugging Face model with an ONNX export, or a folder with its files [default: Xenova/all-MiniLM-L6-v2]
    #[arg(long, env = "MAGESNAP_MODEL", value_name = "ID|DIR")]
    model: Option<OsString>,

    /// How the model's token vectors become one
    #[arg(long, env = "MAGESNAP_POOLING", value_name = "mean|cls", default_value = "mean")]
    pub(super) pooling: Pooling,

    /// What the model expects before a query
    #[arg(long, env = "MAGESNAP_QUERY_PREFIX", value_name = "TEXT")]
    pub(super) query_prefix: Option<String>,

    /// The inference engine
    #[arg(long, env = "MAGESNAP_ENGINE", value_enum, default_value_t)]
    pub(super) engine: Engine,

    /// The shared library of ONNX Runtime
    #[arg(long, env = "ORT_DYLIB_PATH", value_name = "FILE")]
    ort_library: Option<OsString>,

    /// A snapshot's folder and the model in it, which then stands in for the default.
    #[arg(skip)]
    stored: Option<(PathBuf, ModelEntry)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Engine {
    /// ONNX Runtime if its library is given or installed, and rten otherwise
    #[default]
    Auto,
    /// ONNX Runtime, which is a little faster
    Ort,
    /// Built in
    Rten,
}

impl ModelOptions {
    /// Unless a model is named, embeds as the snapshot in `dir` was, with the files that it holds.
    pub fn like_snapshot(self, dir: &Path, entry: &ModelEntry) -> Self {
        let (None, Some(files)) = (given(&self.model), ModelFiles::stored(dir, entry)) else {
            return self;
        };
        // A checkout can bring a snapshot, so ONNX Runtime is given only the pinned model unasked.
        let may_use_runtime = entry.engine == "ort" && files.is_default();
        Self {
            pooling: entry.pooling.parse().unwrap_or(self.pooling),
            query_prefix: Some(entry.query_prefix.clone()),
            engine: match self.engine {
                Engine::Auto if !may_use_runtime => Engine::Rten,
                engine => engine,
            },
            stored: Some((dir.to_owned(), entry.clone())),
            ..self
        }
    }

    pub(super) fn files(&self) -> anyhow::Result<ModelFiles> {
        let stored = self.stored.as_ref().and_then(|(dir, entry)| ModelFiles::stored(dir, entry));
        stored.map_or_else(|| ModelFiles::resolve(given(&self.model)), Ok)
    }

    pub(super) fn ort_library(&self) -> Option<&Path> {
        given(&self.ort_library)
    }
}

/// CI templates and Dockerfiles leave a variable empty where they mean it unset.
fn given(value: &Option<OsString>) -> Option<&Path> {
    value.as_deref().filter(|value| !value.is_empty()).map(Path::new)
}
