//! `manifest.json`: what a snapshot is, and which blobs make it up.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::blob::InMemory;
use crate::records::file::{FileClass, FileKind};
use crate::{Error, Result, Role};

/// The newest format that this build reads, and the one that it writes. New tables, fields and
/// roles need no new number; only a change that an older reader would misread does.
///
/// Format 2 gave declarations, XML and places their spans, and added the files' spellings. It also
/// cuts large linked tables into parts.
pub const FORMAT: u32 = 2;

pub const MANIFEST_FILE: &str = "manifest.json";
pub const BLOBS_DIR: &str = "blobs";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub tool_version: String,
    /// The version of the analyser that made the terms. Queries must go through the same one.
    pub analyzer: u32,
    /// Absent from a snapshot without vectors.
    pub model: Option<ModelEntry>,
    pub magento_version: Option<String>,
    /// The flags that chose the files, where they differ from the shop's own settings.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub flags: BTreeMap<String, Vec<String>>,
    /// The kinds of fact that were gathered. A table of a missing kind is unknown, not empty.
    pub capabilities: Vec<String>,
    pub counts: BTreeMap<String, u64>,
    /// By tier, then by path.
    pub segments: Vec<SegmentEntry>,
    /// The blobs that span segments.
    pub linked: Vec<LinkedEntry>,
}

/// The model that made the vectors. Its files are blobs, so that queries need no download.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelEntry {
    pub name: String,
    /// The inference engine. Engines agree closely, but not to the bit.
    pub engine: String,
    pub dimensions: usize,
    /// How token vectors become one: `mean` or `cls`.
    pub pooling: String,
    /// What the model expects before a query.
    pub query_prefix: String,
    pub blobs: Vec<BlobEntry>,
}

/// A run of files that are neighbours by path and of one tier.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SegmentEntry {
    pub tier: Tier,
    pub first_path: String,
    pub counts: BTreeMap<String, u64>,
    /// A digest of all that the blobs were made from. A later build reuses them if it is equal.
    pub inputs: String,
    /// A digest of the scanner, without which single files' facts cannot be reused.
    pub scanner: String,
    /// Only format 1 has it, where it counts for the snapshot's id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub type_heads: Option<String>,
    /// The model, engine and settings that made the vectors, if the segment has any.
    pub embedder: Option<String>,
    pub blobs: Vec<BlobEntry>,
}

impl SegmentEntry {
    /// What a manifest sorts its segments by.
    pub fn key(&self) -> (Tier, &str) {
        (self.tier, &self.first_path)
    }

    pub fn drop_vectors(&mut self) {
        self.embedder = None;
        self.counts.remove("vectors");
        self.blobs.retain(|blob| !blob.is(Role::VECTORS));
    }
}

/// Files that change for different reasons, or serve different questions, never share a segment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    Settings,
    Own,
    /// The `config.xml` of every module. Like the settings, they wait until secrets can be told.
    Defaults,
    Dependency,
    OwnDevelopment,
    DependencyDevelopment,
}

impl Tier {
    pub fn for_file(path: &str, class: &FileClass) -> Self {
        match (class.development, class.own) {
            _ if class.kind == FileKind::Settings => Self::Settings,
            (false, _) if class.kind == FileKind::Config && path.ends_with("/config.xml") => {
                Self::Defaults
            }
            (false, true) => Self::Own,
            (false, false) => Self::Dependency,
            (true, true) => Self::OwnDevelopment,
            (true, false) => Self::DependencyDevelopment,
        }
    }

    /// Whether its files hold the values of settings, some of which are secrets.
    pub fn has_settings(self) -> bool {
        matches!(self, Self::Settings | Self::Defaults)
    }

    pub fn is_development(self) -> bool {
        matches!(self, Self::OwnDevelopment | Self::DependencyDevelopment)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LinkedEntry {
    #[serde(flatten)]
    pub blob: BlobEntry,
    /// The runs of rows that were cut from its large tables. The blob says which is which.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<BlobEntry>,
    /// A digest of the code and the release of Magento that made it. Only the same may reuse it.
    pub inputs: String,
    /// A digest of its facts, however they are stored. The stages that read it rest on this.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub content: String,
    pub counts: BTreeMap<String, u64>,
}

impl LinkedEntry {
    pub fn blobs(&self) -> impl Iterator<Item = &BlobEntry> {
        std::iter::once(&self.blob).chain(&self.parts)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlobEntry {
    pub role: String,
    pub size: u64,
    /// Also the name of the file.
    pub sha256: String,
    pub blake3: String,
    /// An overlay's blob, in place of a file.
    #[serde(skip)]
    pub memory: Option<InMemory>,
}

impl BlobEntry {
    pub fn path(&self, dir: &Path) -> PathBuf {
        dir.join(BLOBS_DIR).join(&self.sha256)
    }

    pub fn is(&self, role: Role) -> bool {
        self.role == role.0
    }
}

impl Manifest {
    /// Reads the manifest of the snapshot at `dir`.
    pub fn read(dir: &Path) -> Result<Self> {
        Self::parse(&Self::read_bytes(dir)?, &dir.join(MANIFEST_FILE))
    }

    pub fn linked(&self, role: Role) -> Option<&LinkedEntry> {
        self.linked.iter().find(|entry| entry.blob.is(role))
    }

    pub fn read_bytes(dir: &Path) -> Result<Vec<u8>> {
        let path = dir.join(MANIFEST_FILE);
        std::fs::read(&path).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Error::NoSnapshot(dir.into()),
            _ => Error::reading(&path)(cause),
        })
    }

    /// `path` only names the source in errors.
    pub fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        /// All that a later format is sure to keep.
        #[derive(Deserialize)]
        struct Head {
            format: u64,
        }

        let invalid = |cause: String| Error::BadManifest { path: path.to_owned(), cause };
        let manifest = serde_json::from_slice::<Self>(bytes);
        let found = match &manifest {
            Ok(manifest) => manifest.format.into(),
            Err(_) => serde_json::from_slice::<Head>(bytes).map_or(0, |head| head.format),
        };
        if found > FORMAT.into() {
            return Err(Error::NewerFormat { path: path.into(), found, known: FORMAT });
        }
        let manifest = manifest.map_err(|cause| invalid(cause.to_string()))?;
        if manifest.format == 0 {
            return Err(invalid("there is no format 0".to_owned()));
        }
        // A digest becomes a file name, so anything else could lead out of the folder.
        if let Some(blob) = manifest.blobs().find(|blob| !is_digest(&blob.sha256)) {
            return Err(invalid(format!("a {} blob's sha256 is not a digest", blob.role)));
        }
        Ok(manifest)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec_pretty(self).expect("a manifest is plain JSON");
        bytes.push(b'\n');
        bytes
    }

    /// Equal for two snapshots exactly when their content is.
    pub fn id(&self) -> String {
        hex::encode(&Sha256::digest(self.to_bytes())[..8])
    }

    /// Every use of a blob. Two uses may have the same content, and so the same file.
    pub fn blobs(&self) -> impl Iterator<Item = &BlobEntry> {
        let linked = self.linked.iter().flat_map(LinkedEntry::blobs);
        let segments = self.segments.iter().flat_map(|segment| &segment.blobs);
        linked.chain(segments).chain(self.model.iter().flat_map(|model| &model.blobs))
    }

    /// The blobs' files, by name.
    pub fn distinct_blobs(&self) -> BTreeMap<&str, &BlobEntry> {
        self.blobs().map(|blob| (blob.sha256.as_str(), blob)).collect()
    }

    /// The bytes that each role takes.
    pub fn sizes(&self) -> BTreeMap<&str, u64> {
        let mut sizes = BTreeMap::<&str, u64>::new();
        for blob in self.distinct_blobs().into_values() {
            let size = sizes.entry(&blob.role).or_default();
            *size = size.saturating_add(blob.size);
        }
        sizes
    }

    pub fn count(&self, name: &str) -> u64 {
        self.counts.get(name).copied().unwrap_or_default()
    }
}

pub(crate) fn is_digest(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
