//! The command line's choice of a model and of the engine that runs it.

use std::ffi::OsString;
use std::path::Path;

use magesnap_models::Pooling;

#[derive(Debug, Clone, Default, clap::Args)]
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
    pub(super) fn model(&self) -> Option<&Path> {
        given(&self.model)
    }

    pub(super) fn ort_library(&self) -> Option<&Path> {
        given(&self.ort_library)
    }
}

/// CI templates and Dockerfiles leave a variable empty where they mean it unset.
fn given(value: &Option<OsString>) -> Option<&Path> {
    value.as_deref().filter(|value| !value.is_empty()).map(Path::new)
}
