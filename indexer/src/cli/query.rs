//! `magesnap query`, `search` and `stats`: the server's tools, in a terminal.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use magesnap_server::paths;
use magesnap_server::service::{Options, Service};
use magesnap_server::tool::Arguments;

use super::print;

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

#[derive(clap::Args)]
pub struct Query {
    /// A tool's name, with or without `magento_`
    tool: String,

    #[arg(value_name = "NAME=VALUE", value_parser = argument)]
    arguments: Vec<(String, String)>,

    #[command(flatten)]
    asking: Asking,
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
}

#[derive(clap::Args)]
pub struct Stats {
    #[command(flatten)]
    asking: Asking,
}

impl Query {
    pub fn run(self) -> Result<ExitCode> {
        self.asking.ask(
            &self.tool,
            self.arguments.into_iter().map(|(name, value)| (name, value.into())).collect(),
        )
    }
}

impl Search {
    pub fn run(self) -> Result<ExitCode> {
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
