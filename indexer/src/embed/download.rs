//! Fetches a model's files from Hugging Face, or from the mirror that `HF_ENDPOINT` names.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fmt, thread};

use anyhow::{Result, anyhow, ensure};
use magesnap_format::files;
use sha2::{Digest, Sha256};
use ureq::config::RedirectAuthHeaders;

use super::WAYS_OUT;
use crate::net;

const HUB: &str = "https://huggingface.co";
const MAIN_BRANCH: &str = "main";
/// ONNX cannot hold more in one file.
const MAX_FILE_SIZE: u64 = 2 << 30;
const ANSWER_PATIENCE: Duration = Duration::from_secs(30);
const BODY_PATIENCE: Duration = Duration::from_secs(30 * 60);
const MAX_ATTEMPTS: u32 = 4;
/// The hub counts requests in windows of five minutes.
const MAX_WAIT: Duration = Duration::from_secs(5 * 60);

/// A file of a model on the hub, and its place in the cache.
pub struct HubFile {
    model_url: String,
    revision: &'static str,
    name: String,
    pub cached: PathBuf,
}

enum Fetched {
    File(Vec<u8>),
    /// The hub lacks this name or revision, and may have another.
    Absent(anyhow::Error),
}

impl HubFile {
    pub fn new(model: &str, revision: &'static str, name: &str) -> Result<Self> {
        let hub = variable("HF_ENDPOINT");
        let hub = hub.as_deref().unwrap_or(HUB).trim_end_matches('/');
        Ok(Self {
            model_url: format!("{hub}/{model}"),
            revision,
            name: name.to_owned(),
            cached: cache_folder()?.join(model).join(name),
        })
    }

    /// The cached copy of the first of `names` that the model has.
    pub fn first_of(model: &str, names: &[&str]) -> Result<PathBuf> {
        let files = names.iter().map(|name| Self::new(model, MAIN_BRANCH, name));
        let files = files.collect::<Result<Vec<_>>>()?;
        if let Some(file) = files.iter().find(|file| file.cached.is_file()) {
            return Ok(file.cached.clone());
        }
        let mut failure = anyhow!("the model {model} has no files");
        for file in files {
            match fetch(&file.url(file.revision))? {
                Fetched::File(bytes) => return file.keep(&bytes).map(|()| file.cached),
                Fetched::Absent(error) => failure = error,
            }
        }
        Err(failure)
    }

    /// Downloads the file, and caches it if it has this digest. Some mirrors hold only the main
    /// branch, which is as good while the digest fits.
    pub fn download_pinned(&self, sha256: &str) -> Result<Vec<u8>> {
        let mut failure = anyhow!("the model has no revision");
        for url in [self.revision, MAIN_BRANCH].map(|revision| self.url(revision)) {
            match fetch(&url)? {
                Fetched::File(bytes) => {
                    let found = sha256_hex(&bytes);
                    ensure!(
                        found == sha256,
                        failed(&url, format!("its sha256 is {found}, not {sha256}"))
                    );
                    return self.keep(&bytes).map(|()| bytes);
                }
                Fetched::Absent(error) => failure = error,
            }
        }
        Err(failure)
    }

    fn url(&self, revision: &str) -> String {
        format!("{}/resolve/{revision}/{}", self.model_url, self.name)
    }

    /// The file gets its name only when it is whole, so several processes may download at once.
    fn keep(&self, bytes: &[u8]) -> Result<()> {
        files::replace(&self.cached, |file| file.write_all(bytes))
            .map_err(|cause| anyhow!("cannot cache the model: {cause}; set HF_HOME, or {WAYS_OUT}"))
    }
}

/// Asks again while the hub is busy, after the wait that it names.
fn fetch(url: &str) -> Result<Fetched> {
    ensure!(!is_offline(), failed(url, "HF_HUB_OFFLINE is set, and the cache has no sound copy"));
    let agent = net::client()?
        .timeout_recv_response(Some(ANSWER_PATIENCE))
        .timeout_recv_body(Some(BODY_PATIENCE))
        .http_status_as_error(false)
        // The hub redirects to itself for small files, and to other hosts for large ones.
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .build()
        .new_agent();
    // A login in the mirror's address takes the same header.
    let token = variable("HF_TOKEN").filter(|_| net::without_password(url) == url);
    let mut attempts = 0;
    loop {
        let mut request = agent.get(url);
        if let Some(token) = &token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let mut response = request.call().map_err(|cause| failed(url, cause))?;
        let wait = net::requested_wait(response.headers());
        let wait = wait.unwrap_or(Duration::from_secs(1 << attempts));
        attempts += 1;
        let status = response.status();
        let refusal = |advice: &str| failed(url, format!("the hub answered {status}{advice}"));
        match status.as_u16() {
            200 => {
                let body = response.body_mut().with_config().limit(MAX_FILE_SIZE).read_to_vec();
                return body.map(Fetched::File).map_err(|cause| failed(url, cause));
            }
            403 | 404 => return Ok(Fetched::Absent(refusal(""))),
            408 | 429 | 500.. if attempts < MAX_ATTEMPTS && wait <= MAX_WAIT => {
                tracing::warn!("the model's hub answered {status}; asking again in {wait:.0?}");
                thread::sleep(wait);
            }
            401 => return Err(refusal("; check HF_TOKEN")),
            429 if token.is_none() => return Err(refusal("; HF_TOKEN raises its limit")),
            _ => return Err(refusal("")),
        }
    }
}

fn failed(url: &str, cause: impl fmt::Display) -> anyhow::Error {
    anyhow!("cannot download {}: {cause}; {WAYS_OUT}", net::without_password(url))
}

/// Takes the words that Hugging Face's own client takes.
fn is_offline() -> bool {
    let is_true = |word: String| ["1", "ON", "YES", "TRUE"].contains(&&*word.to_uppercase());
    variable("HF_HUB_OFFLINE").is_some_and(is_true)
}

fn variable(name: &str) -> Option<String> {
    Some(env::var(name).ok()?.trim().to_owned()).filter(|value| !value.is_empty())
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
