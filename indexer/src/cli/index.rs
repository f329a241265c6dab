//! `magesnap index`.

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use magesnap_server::answer::counted;
use magesnap_server::paths;

use super::{inform, megabytes};
use crate::build::{self, BuildOptions, Progress};
use crate::embed::ModelOptions;
use crate::walk::WalkOptions;

#[derive(clap::Args)]
pub struct Index {
    /// The shop [default: $MAGENTO_ROOT, else the current folder]
    root: Option<PathBuf>,

    /// The snapshot's folder [default: $MAGESNAP_SNAPSHOT, else ROOT/.magesnap/snapshot]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// A snapshot or archive, from any machine, whose work is reused for unchanged files
    #[arg(long, value_name = "SNAPSHOT", conflicts_with = "force")]
    base: Option<PathBuf>,

    /// Reuse nothing from earlier builds
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    flags: BuildFlags,
}

/// The flags of every command that may build.
#[derive(Debug, Clone, clap::Args)]
pub struct BuildFlags {
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,

    /// Build without the model: much faster, and search then goes by words alone
    #[arg(long)]
    no_vectors: bool,

    #[command(flatten)]
    model: ModelOptions,
}

impl BuildFlags {
    pub fn options(self, root: Option<PathBuf>, output: Option<PathBuf>) -> BuildOptions {
        let root = paths::root_or_default(root);
        BuildOptions {
            output: paths::snapshot_or_default(output, &root),
            root,
            base: None,
            threads: self.threads,
            model: (!self.no_vectors).then_some(self.model),
            force: false,
            walk: WalkOptions::default(),
        }
    }
}

impl Index {
    pub fn run(self) -> Result<ExitCode> {
        let options = self.flags.options(self.root, self.output);
        build_and_report(&BuildOptions { base: self.base, force: self.force, ..options })?;
        Ok(ExitCode::SUCCESS)
    }
}

pub fn build_and_report(options: &BuildOptions) -> Result<()> {
    let started = Instant::now();
    let built = build::build(options, &Progress::on_stderr())?;
    let manifest = &built.manifest;
    let count = |name, noun| counted(manifest.count(name) as usize, noun);
    inform(format_args!(
        "Indexed {} of {} in {:.1} s ({} written anew).\nSnapshot {} ({}) is in {}",
        count("files", "file"),
        count("modules", "module"),
        started.elapsed().as_secs_f64(),
        built.files_written,
        manifest.id(),
        megabytes(manifest.sizes().values().sum()),
        options.output.display(),
    ));
    if manifest.count("skipped_files") + manifest.count("files_with_diagnostics") > 0 {
        let (skipped, faulty) =
            (count("skipped_files", "file"), manifest.count("files_with_diagnostics"));
        inform(format_args!(
            "{skipped} skipped and {faulty} read in part; `magesnap stats` names them."
        ));
    }
    Ok(())
}
