//! `magesnap query`, `search` and `stats`: the server's tools, in a terminal.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use magesnap_analysis::paths;
use magesnap_format::Manifest;
use magesnap_server::service::{Options, Service};
use magesnap_server::tool::Arguments;

use super::index::BuildFlags;
use super::print;
use magesnap_indexer::build::{self, Progress};

/// The flags of every command that asks a snapshot.
#[derive(clap::Args)]
pub struct Asking {
    /// The snapshot's folder [default: $MAGESNAP_SNAPSHOT, else ROOT/.magesnap/snapshot]
    #[arg(long, value_name = "DIR")]
    snapshot: Option<PathBuf>,

    /// The shop, so that answers can mark files that have changed since the build
    #[arg(long)]
    root: Option<PathBuf>,

    /// Answer in JSON
    #[arg(long)]
    pub(super) json: bool,

    #[command(flatten)]
    options: Options,
}

/// Lets a shell see the edit that was just saved.
#[derive(clap::Args)]
struct Freshness {
    /// Bring the snapshot up to date first, with vectors if it has them
    #[arg(long)]
    fresh: bool,

    #[command(flatten, next_help_heading = "With --fresh")]
    flags: BuildFlags,
}

#[derive(clap::Args)]
pub struct Query {
    /// A tool's name, with or without `magento_`
    tool: String,

    #[arg(value_name = "NAME=VALUE", value_parser = argument)]
    arguments: Vec<(String, String)>,

    #[command(flatten)]
    asking: Asking,

    #[command(flatten)]
    freshness: Freshness,
}

#[derive(clap::Args)]
pub struct Search {
    /// Words, or the name of a class, method or file
    #[arg(required = true)]
    query: Vec<String>,

    /// The number of hits
    #[arg(long, value_name = "N")]
    limit: Option<usize>,

    #[command(flatten)]
    asking: Asking,

    #[command(flatten)]
    freshness: Freshness,
}

#[derive(clap::Args)]
pub struct Stats {
    #[command(flatten)]
    asking: Asking,
}

impl Query {
    pub fn run(self) -> Result<ExitCode> {
        self.freshness.ensure(&self.asking)?;
        self.asking.ask(
            &self.tool,
            self.arguments.into_iter().map(|(name, value)| (name, value.into())).collect(),
        )
    }
}

impl Search {
    pub fn run(self) -> Result<ExitCode> {
        self.freshness.ensure(&self.asking)?;
        let arguments = [
            ("query".to_owned(), self.query.join(" ").into()),
            ("limit".to_owned(), self.limit.into()),
        ];
        self.asking.ask("search", Arguments::from_iter(arguments))
    }
}

impl Stats {
    pub fn run(self) -> Result<ExitCode> {
        self.asking.ask("stats", Arguments::new())
    }
}

impl Freshness {
    fn ensure(self, asking: &Asking) -> Result<()> {
        if self.fresh {
            let mut options = self.flags.options(asking.root.clone(), asking.snapshot.clone());
            // Nobody wants a question to wait for a whole shop's vectors.
            if Manifest::read(&options.output).is_ok_and(|manifest| manifest.model.is_none()) {
                options.model = None;
            }
            build::build_in_turn(&options, &Progress::on_stderr())?;
        }
        Ok(())
    }
}

impl Asking {
    pub(super) fn service(&self) -> Result<Service> {
        let root = paths::root_or_default(self.root.clone());
        let dir = paths::snapshot_or_default(self.snapshot.clone(), &root);
        Ok(Service::open(dir, self.root.clone(), self.options.clone())?)
    }

    fn ask(self, tool: &str, mut arguments: Arguments) -> Result<ExitCode> {
        if self.json {
            arguments.insert("format".to_owned(), "json".into());
        }
        let reply = self.service()?.call(tool, arguments);
        if reply.is_error {
            bail!(reply.text);
        }
        print(reply.text)
    }
}

fn argument(word: &str) -> Result<(String, String), &'static str> {
    let (name, value) = word.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}
