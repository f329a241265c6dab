//! A model's two files, in a folder or in the cache of downloads.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use magesnap_format::Role;
use magesnap_format::manifest::ModelEntry;

use super::WAYS_OUT;
use super::download::{HubFile, sha256_hex};

/// The one model whose files are pinned by their digests.
pub const DEFAULT_MODEL: &str = "Xenova/all-MiniLM-L6-v2";
const DEFAULT_REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";
const DEFAULT_ONNX_SHA256: &str =
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1";
const DEFAULT_TOKENIZER_SHA256: &str =
    "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0";
pub const DEFAULT_DIMENSIONS: usize = 384;

const TOKENIZER_NAME: &str = "tokenizer.json";
/// The quantised export comes first, being a quarter of the size and over twice as fast.
const ONNX_NAMES: [&str; 4] =
    ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];

pub struct ModelFiles {
    /// The hub's id or the folder's name. A path would make snapshots differ between machines.
    pub name: String,
    pub onnx: ModelFile,
    pub tokenizer: ModelFile,
}

impl ModelFiles {
    /// Downloads what the cache lacks.
    pub fn resolve(model: Option<&Path>) -> Result<Self> {
        let Some(model) = model else { return Self::default_model() };
        let mut files = match model.to_str() {
            Some(DEFAULT_MODEL) => Self::default_model()?,
            // A checkout could hold a folder of that name, to stand in for the hub's model.
            Some(id) if is_hub_id(id) && model.is_dir() => bail!(
                "the model {id} is both a Hugging Face id and a folder here; write ./{id} for the folder"
            ),
            Some(id) if is_hub_id(id) => Self::on_hub(id)?,
            _ if model.is_dir() => Self::in_folder(model)?,
            _ => bail!(
                "the model {} is neither a folder nor a Hugging Face id like {DEFAULT_MODEL}; {WAYS_OUT}",
                model.display()
            ),
        };
        if files.is_default() {
            files.name = DEFAULT_MODEL.to_owned();
        }
        Ok(files)
    }

    /// The blobs of the snapshot in `dir`.
    pub fn stored(dir: &Path, entry: &ModelEntry) -> Option<Self> {
        let file = |role| {
            let blob = entry.blobs.iter().find(|blob| blob.is(role))?;
            Some(ModelFile { path: blob.path(dir), sha256: blob.sha256.clone(), origin: None })
        };
        let name = entry.name.clone();
        Some(Self { name, onnx: file(Role::MODEL)?, tokenizer: file(Role::TOKENIZER)? })
    }

    pub fn is_default(&self) -> bool {
        self.onnx.sha256 == DEFAULT_ONNX_SHA256 && self.tokenizer.sha256 == DEFAULT_TOKENIZER_SHA256
    }

    fn default_model() -> Result<Self> {
        Ok(Self {
            name: DEFAULT_MODEL.to_owned(),
            tokenizer: ModelFile::pinned(TOKENIZER_NAME, DEFAULT_TOKENIZER_SHA256)?,
            onnx: ModelFile::pinned(ONNX_NAMES[0], DEFAULT_ONNX_SHA256)?,
        })
    }

    fn in_folder(folder: &Path) -> Result<Self> {
        let onnx = ONNX_NAMES.iter().map(|name| folder.join(name)).find(|path| path.is_file());
        let onnx = onnx.ok_or_else(|| {
            anyhow!("the model folder {} holds no model.onnx; {WAYS_OUT}", folder.display())
        })?;
        let whole = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        Ok(Self {
            name: whole.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            onnx: ModelFile::at(onnx)?,
            tokenizer: ModelFile::at(folder.join(TOKENIZER_NAME))?,
        })
    }

    fn on_hub(id: &str) -> Result<Self> {
        Ok(Self {
            name: id.to_owned(),
            tokenizer: ModelFile::at(HubFile::first_of(id, &[TOKENIZER_NAME])?)?,
            onnx: ModelFile::at(HubFile::first_of(id, &ONNX_NAMES)?)?,
        })
    }
}

/// An id becomes part of a URL and of a path in the cache.
fn is_hub_id(text: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|letter: char| letter.is_ascii_alphanumeric())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
    };
    text.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name))
}

pub struct ModelFile {
    path: PathBuf,
    pub sha256: String,
    /// Where a sound copy is, should the cached one be damaged.
    origin: Option<HubFile>,
}

impl ModelFile {
    /// A file of the default model. Its digest is known, so it is not read until it is needed.
    fn pinned(name: &str, sha256: &str) -> Result<Self> {
        let origin = HubFile::new(DEFAULT_MODEL, DEFAULT_REVISION, name)?;
        if !origin.cached.is_file() {
            origin.download_pinned(sha256)?;
        }
        Ok(Self { path: origin.cached.clone(), sha256: sha256.to_owned(), origin: Some(origin) })
    }

    fn at(path: PathBuf) -> Result<Self> {
        Ok(Self { sha256: sha256_hex(&read(&path)?), path, origin: None })
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        let bytes = read(&self.path)?;
        let is_sound = sha256_hex(&bytes) == self.sha256;
        if !is_sound && let Some(origin) = &self.origin {
            return origin.download_pinned(&self.sha256);
        }
        ensure!(is_sound, "{} changed during the build; run it again", self.path.display());
        Ok(bytes)
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| anyhow!("cannot read {}: {cause}; {WAYS_OUT}", path.display()))
}
