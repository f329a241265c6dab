//! Measures magesnap on any shop, and prints the figures of `docs/performance.md` and
//! `docs/check.md`. Linux only.
//!
//! Each target is a ratio to something that is measured in the same run, so that figures from
//! different machines can be compared.

mod baselines;
mod building;
mod check;
mod editing;
mod measure;
mod questions;
mod saving;
mod serving;
mod shop;

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;

use self::building::Bench;

/// Measures magesnap on a copy of a shop. A peer's command runs in `sh`, with that copy as $SHOP.
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    part: Option<Part>,

    #[command(flatten)]
    options: Option<Options>,
}

#[derive(clap::Subcommand)]
enum Part {
    /// Plant mistakes in the shop's own code, and count those that `check` finds
    CheckRecall(check::recall::Options),
    /// Time `check` against `setup:di:compile`, which must pass on the shop
    CheckSpeed(check::trial::Setting),
    /// Time a language server, and a peer beside it
    Lsp(editing::Options),
}

#[derive(clap::Args)]
struct Options {
    /// The shop, which is only read
    root: PathBuf,

    /// Where the copy and the snapshots go, best on the shop's file system [default: $TMPDIR]
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,

    /// Measure only the server, on this snapshot of the shop
    #[arg(long, value_name = "DIR")]
    snapshot: Option<PathBuf>,

    /// Take only every Nth module, for a peer that is too slow for the whole shop
    #[arg(long, value_name = "N", conflicts_with = "snapshot")]
    every: Option<NonZero<usize>>,

    /// Copy the modules under new vendor names until the shop has N times its files
    #[arg(long, value_name = "N", conflicts_with = "snapshot")]
    grow: Option<NonZero<usize>>,

    /// Build without vectors, which halves the time of a run at a large size
    #[arg(long, conflicts_with = "snapshot")]
    no_vectors: bool,

    /// Search queries, one JSON object with `query` a line [default: the shop's admin labels]
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,

    /// ripgrep, to compare `grep` and the code graph with
    #[arg(long, value_name = "PROGRAM")]
    ripgrep: Option<PathBuf>,

    /// A peer's full index
    #[arg(long, value_name = "COMMAND")]
    peer_index: Option<String>,

    /// A peer's MCP server, which must offer magento_search
    #[arg(long, value_name = "COMMAND")]
    peer_server: Option<String>,

    /// A peer's listing of the plugins of $CLASS
    #[arg(long, value_name = "COMMAND")]
    peer_plugins: Option<String>,
}

impl Options {
    /// How often to repeat what is repeated `usual` times on a shop of the usual size.
    fn rounds(&self, usual: usize) -> usize {
        if self.grow.is_some() { usual.min(3) } else { usual }
    }

    /// For each command that builds.
    fn build_flags(&self) -> &[&str] {
        if self.no_vectors { &["--no-vectors"] } else { &[] }
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    match arguments.part {
        Some(Part::CheckRecall(options)) => check::recall::measure(&options),
        Some(Part::CheckSpeed(setting)) => check::speed::measure(&setting),
        Some(Part::Lsp(options)) => editing::measure(&options),
        None => measure_index(&arguments.options.context("name a shop")?),
    }
}

fn measure_index(options: &Options) -> Result<()> {
    let scratch = tempfile::tempdir_in(options.scratch.clone().unwrap_or_else(std::env::temp_dir))?;
    let bench = match &options.snapshot {
        Some(snapshot) => Bench::of_snapshot(&options.root, snapshot, scratch.path())?,
        None => building::measure(options, scratch.path())?,
    };
    serving::measure(options, &bench)
}
