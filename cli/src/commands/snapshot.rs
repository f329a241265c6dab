//! `magesnap snapshot`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use itertools::Itertools;
use magesnap_format::{Manifest, Store, archive, files};
use serde::Serialize;

use super::index::{BuildFlags, build_and_report};
use super::{inform, megabytes, print};
use magesnap_indexer::build::BuildOptions;

#[derive(clap::Subcommand)]
pub enum Snapshot {
    /// Index the shop and pack its snapshot into one file
    Save(Save),
    /// Verify an archive and unpack it
    Load(Load),
    /// Describe a snapshot from its manifest alone
    Info {
        /// An archive or a snapshot's folder
        path: PathBuf,
        /// Answer in JSON
        #[arg(long)]
        json: bool,
    },
    /// Report what changes in the running shop from one snapshot to another
    Diff(super::diff::Diff),
    /// Check every byte of a snapshot against its checksums
    Verify {
        /// An archive or a snapshot's folder
        path: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct Save {
    /// The archive: .tar.zst, .tar.gz, .tgz or .tar
    file: PathBuf,

    /// The shop [default: $MAGENTO_ROOT, else the one around the current folder]
    root: Option<PathBuf>,

    /// The snapshot's folder [default: $MAGESNAP_SNAPSHOT, else ROOT/.magesnap/snapshot]
    #[arg(long, value_name = "DIR")]
    snapshot: Option<PathBuf>,

    /// Pack the snapshot as it is
    #[arg(long)]
    no_index: bool,

    #[command(flatten)]
    flags: BuildFlags,
}

#[derive(clap::Args)]
pub struct Load {
    /// The archive
    file: PathBuf,

    /// The shop [default: $MAGENTO_ROOT, else the one around the current folder]
    root: Option<PathBuf>,

    /// The snapshot's folder [default: $MAGESNAP_SNAPSHOT, else ROOT/.magesnap/snapshot]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// Then index what differs in the shop, with vectors if the archive has them
    #[arg(long)]
    update: bool,

    #[command(flatten)]
    flags: BuildFlags,
}

impl Snapshot {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Save(command) => command.run(),
            Self::Load(command) => command.run(),
            Self::Info { path, json } => info(&path, json),
            Self::Diff(command) => command.run(),
            Self::Verify { path } => {
                print(format_args!("Snapshot {} is whole.", verify(&path)?.id()))
            }
        }
    }
}

impl Save {
    fn run(self) -> Result<ExitCode> {
        let (file, options) = (self.file, self.flags.options(self.root, self.snapshot));
        // A bad name must not surface only after a long build.
        archive::check_destination(&file)?;
        if !self.no_index {
            files::refuse_links_in(&options.root, &file)?;
            build_and_report(&options)?;
        }
        let id = archive::save(&options.output, &file)?.id();
        let size = megabytes(file.metadata()?.len());
        inform(format_args!("Saved snapshot {id} as {} ({size})", file.display()));
        Ok(ExitCode::SUCCESS)
    }
}

impl Load {
    fn run(self) -> Result<ExitCode> {
        let (file, options) = (self.file, self.flags.options(self.root, self.output));
        let manifest = archive::manifest(&file)?;
        if self.update {
            let model = options.model.clone().filter(|_| manifest.model.is_some());
            build_and_report(&BuildOptions { base: Some(file), model, ..options })?;
        } else {
            archive::load(&file, &Store::lock(&options.output)?)?;
            let (id, output) = (manifest.id(), options.output.display());
            inform(format_args!("Loaded snapshot {id} into {output}"));
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn info(path: &Path, as_json: bool) -> Result<ExitCode> {
    let manifest = if path.is_dir() { Manifest::read(path)? } else { archive::manifest(path)? };
    let info = Info::new(&manifest);
    if as_json { print(serde_json::to_string_pretty(&info)?) } else { print(info) }
}

fn verify(path: &Path) -> Result<Manifest> {
    if !path.is_dir() {
        return Ok(archive::verify(path)?);
    }
    let snapshot = magesnap_format::Snapshot::open(path)?;
    snapshot.verify()?;
    Ok(snapshot.manifest().clone())
}

#[derive(Serialize)]
struct Info<'a> {
    id: String,
    format: u32,
    tool_version: &'a str,
    model: Option<&'a str>,
    magento_version: Option<&'a str>,
    counts: &'a BTreeMap<String, u64>,
    /// In bytes, unpacked.
    size: u64,
    sizes: BTreeMap<&'a str, u64>,
}

impl<'a> Info<'a> {
    fn new(manifest: &'a Manifest) -> Self {
        let sizes = manifest.sizes();
        Self {
            id: manifest.id(),
            format: manifest.format,
            tool_version: &manifest.tool_version,
            model: manifest.model.as_ref().map(|model| model.name.as_str()),
            magento_version: manifest.magento_version.as_deref(),
            counts: &manifest.counts,
            size: sizes.values().fold(0, |sum, size| sum.saturating_add(*size)),
            sizes,
        }
    }
}

impl fmt::Display for Info<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts =
            self.counts.iter().map(|(name, count)| format!("{} {count}", name.replace('_', " ")));
        let sizes = self.sizes.iter().map(|(role, size)| format!("{role} {}", megabytes(*size)));
        writeln!(f, "snapshot  {}", self.id)?;
        writeln!(f, "format    {}, by magesnap {}", self.format, self.tool_version)?;
        writeln!(f, "magento   {}", self.magento_version.unwrap_or("unknown"))?;
        writeln!(f, "model     {}", self.model.unwrap_or("none"))?;
        writeln!(f, "counts    {}", counts.format(", "))?;
        write!(f, "size      {} ({})", megabytes(self.size), sizes.format(", "))
    }
}
