//! The file of descriptions, which a team commits.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};
use magesnap_format::files;
use serde::{Deserialize, Serialize};

pub const FILE: &str = "magesnap.descriptions.json";

/// By the BLAKE3 of the content, so that a description never outlives what it describes.
#[derive(Default)]
pub struct Descriptions(BTreeMap<[u8; 32], Description>);

#[derive(Serialize, Deserialize)]
struct Description {
    /// Where the content was last seen.
    path: String,
    text: String,
}

impl Descriptions {
    /// None if the shop has no such file.
    pub fn read(root: &Path) -> Result<Self> {
        let path = root.join(FILE);
        let read = || {
            // A link to a device or a pipe would be read without end.
            anyhow::ensure!(path.is_file() || !path.exists(), "it is no regular file");
            let bytes = match fs::read(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
                bytes => bytes?,
            };
            let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
            let by_hash: BTreeMap<String, Description> = serde_json::from_slice(json)?;
            let entry =
                |(hash, description)| Ok((blake3::Hash::from_hex(hash)?.into(), description));
            by_hash.into_iter().map(entry).collect::<Result<_>>().map(Self)
        };
        read().with_context(|| format!("mend or remove {}, which cannot be read", path.display()))
    }

    pub fn get(&self, hash: &[u8; 32]) -> Option<&str> {
        self.0.get(hash).map(|description| description.text.as_str())
    }

    /// Drops what was said of the file's earlier content.
    pub fn set(&mut self, hash: blake3::Hash, path: &str, text: String) {
        self.0.retain(|_, description| description.path != path);
        self.0.insert(hash.into(), Description { path: path.to_owned(), text });
    }

    pub fn write(&self, root: &Path) -> Result<()> {
        let by_hash = self.0.iter().map(|(hash, description)| (hex::encode(hash), description));
        let text = serde_json::to_string_pretty(&BTreeMap::from_iter(by_hash))? + "\n";
        Ok(files::replace(&root.join(FILE), |file| file.write_all(text.as_bytes()))?)
    }
}
