//! The ONNX Runtime engine, whose library is loaded at run time.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{self, Path, PathBuf};
use std::{env, io};

use anyhow::anyhow;
use magesnap_models::{Error, Input, Result, Session};
use ort::environment::Environment;
use ort::value::Tensor;

use super::options::{Engine, ModelOptions};

pub struct OnnxRuntime {
    environment: Environment,
}

impl OnnxRuntime {
    /// Gives `None` where rten is to run the model.
    pub fn choose(options: &ModelOptions) -> anyhow::Result<Option<Self>> {
        let installed = PathBuf::from(format!("{DLL_PREFIX}onnxruntime{DLL_SUFFIX}"));
        match (options.engine, options.ort_library()) {
            (Engine::Rten, _) => Ok(None),
            (Engine::Auto, None) => Ok(Self::load(&installed).ok()),
            (_, library) => Self::load(library.unwrap_or(&installed)).map(Some).map_err(|cause| {
                anyhow!(
                    "cannot start ONNX Runtime: {cause:#}; name its library with `--ort-library`, \
                     or use `--engine rten`"
                )
            }),
        }
    }

    fn load(library: &Path) -> anyhow::Result<Self> {
        let library = locate(library)?;
        Ok(Self { environment: ort::init_from(library)?.with_telemetry(false).build()? })
    }

    /// Names the library's exact build, as another may round otherwise.
    pub fn build(&self) -> &str {
        ort::info()
    }

    pub fn session(&self, onnx: &[u8]) -> Result<RuntimeSession> {
        let load = || -> ort::Result<_> {
            let builder = ort::session::Session::builder(&self.environment)?;
            builder.with_intra_threads(1)?.with_inter_threads(1)?.commit_from_memory(onnx)
        };
        let session = load().map_err(|cause| Error::Load(cause.to_string()))?;
        let inputs = session.inputs().iter().map(|input| input.name());
        let inputs = inputs.map(|name| Ok((name.to_owned(), Input::named(name)?)));
        Ok(RuntimeSession { inputs: inputs.collect::<Result<_>>()?, session })
    }
}

/// A bare name never means a file in the current folder, which may be anyone's checkout.
fn locate(library: &Path) -> io::Result<PathBuf> {
    if library.file_name() != Some(library.as_os_str()) {
        // ort would look for a relative path beside the executable.
        path::absolute(library)
    } else if cfg!(target_os = "linux") {
        // ort looks beside the executable, and then asks the system's loader.
        Ok(library.to_owned())
    } else {
        // The loaders of macOS and Windows try the current folder too.
        Ok(env::current_exe()?.with_file_name(library))
    }
}

/// Runs a network on the calling thread alone.
pub struct RuntimeSession {
    session: ort::session::Session,
    inputs: Vec<(String, Input)>,
}

impl Session for RuntimeSession {
    fn run(&mut self, tokens: &[u32]) -> Result<(Vec<usize>, Vec<f32>)> {
        let failed = |cause: ort::Error| Error::Run(cause.to_string());
        let inputs = self.inputs.iter().map(|(name, input)| {
            let values: Vec<i64> = input.values(tokens).map(i64::from).collect();
            Ok((name.as_str(), Tensor::from_array(([1, tokens.len()], values)).map_err(failed)?))
        });
        let outputs = self.session.run(inputs.collect::<Result<Vec<_>>>()?).map_err(failed)?;
        let output = outputs.values().next().ok_or(Error::Shape)?;
        let (shape, values) = output.try_extract_tensor::<f32>().map_err(failed)?;
        Ok((shape.iter().map(|length| *length as usize).collect(), values.to_vec()))
    }
}
