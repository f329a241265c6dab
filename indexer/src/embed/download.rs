//! Fetches a model's files from Hugging Face, or from the mirror that `HF_ENDPOINT` names.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Result, anyhow, ensure};
use sha2::{Digest, Sha256};

use super::WAYS_OUT;
use crate::net;

const HUB: &str = "https://huggingface.co";
/// ONNX cannot hold more in one file.
const LARGEST_FILE: u64 = 2 << 30;
const ANSWER_PATIENCE: Duration = Duration::from_secs(30);
const BODY_PATIENCE: Duration = Duration::from_secs(30 * 60);

/// A file of a model on the hub, and its place in the cache.
pub struct HubFile {
    url: String,
    pub cached: PathBuf,
}

impl HubFile {
    pub fn new(model: &str, name: &str) -> Result<Self> {
        let hub = env::var("HF_ENDPOINT").ok().filter(|hub| !hub.is_empty());
        let hub = hub.as_deref().unwrap_or(HUB).trim_end_matches('/');
        Ok(Self {
            url: format!("{hub}/{model}/resolve/main/{name}"),
            cached: cache_folder()?.join(model).join(name),
        })
    }

    /// The cached copy of the first of `names` that the model has.
    pub fn first_of(model: &str, names: &[&str]) -> Result<PathBuf> {
        let files = names.iter().map(|name| Self::new(model, name)).collect::<Result<Vec<_>>>()?;
        if let Some(file) = files.iter().find(|file| file.cached.is_file()) {
            return Ok(file.cached.clone());
        }
        let mut failure = anyhow!("the model {model} has no files");
        for file in files {
            match file.fetch() {
                Ok(bytes) => return file.keep(&bytes).map(|()| file.cached),
                Err(cause @ ureq::Error::StatusCode(403 | 404)) => failure = file.failed(cause),
                Err(cause) => return Err(file.failed(cause)),
            }
        }
        Err(failure)
    }

    /// Downloads the file, and caches it if it has this digest.
    pub fn download_pinned(&self, sha256: &str) -> Result<Vec<u8>> {
        let bytes = self.fetch().map_err(|cause| self.failed(cause))?;
        let found = sha256_hex(&bytes);
        ensure!(found == sha256, self.failed(format!("its sha256 is {found}, not {sha256}")));
        self.keep(&bytes)?;
        Ok(bytes)
    }

    fn fetch(&self) -> Result<Vec<u8>, ureq::Error> {
        let agent = net::client()
            .timeout_recv_response(Some(ANSWER_PATIENCE))
            .timeout_recv_body(Some(BODY_PATIENCE))
            .build()
            .new_agent();
        agent.get(&self.url).call()?.body_mut().with_config().limit(LARGEST_FILE).read_to_vec()
    }

    /// The file gets its name only when it is whole, so several processes may download at once.
    fn keep(&self, bytes: &[u8]) -> Result<()> {
        let folder = self.cached.parent().unwrap_or(&self.cached);
        let write = || -> io::Result<()> {
            fs::create_dir_all(folder)?;
            // Unlike a temporary file's usual mode, this one lets other users share the cache.
            let mut draft =
                tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
            draft.write_all(bytes)?;
            draft.as_file().sync_all()?;
            draft.persist(&self.cached)?;
            Ok(())
        };
        write().map_err(|cause| {
            let folder = folder.display();
            anyhow!("cannot cache the model in {folder}: {cause}; set HF_HOME, or {WAYS_OUT}")
        })
    }

    fn failed(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("cannot download {}: {cause}; {WAYS_OUT}", net::without_password(&self.url))
    }
}

/// A folder of our own in Hugging Face's cache, which CI jobs often keep already.
fn cache_folder() -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let caches = || variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let home = variable("HF_HOME").or_else(|| Some(caches()?.join("huggingface")));
    let home = home.ok_or_else(|| anyhow!("no folder to cache the model in; set HF_HOME"))?;
    Ok(home.join("magesnap"))
}

pub fn sha256_hex(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
