//! `magesnap query`, `search` and `stats`: the server's tools, in a terminal.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use magesnap_analysis::Deadline;
use magesnap_server::options::Options;
use magesnap_server::root;
use magesnap_server::service::{Service, TIME_LIMIT};
use magesnap_server::tool::Arguments;

use super::print;
use super::update::UpdateFlags;

/// The flags of every command that asks a snapshot.
#[derive(clap::Args)]
pub struct Asking {
    /// A snapshot's folder, to ask as it is [default: $MAGESNAP_SNAPSHOT, else ROOT/.magesnap/snapshot]
    #[arg(long, value_name = "DIR")]
    snapshot: Option<PathBuf>,

    #[arg(long, help = root::HELP)]
    root: Option<PathBuf>,

    /// Answer in JSON
    #[arg(long)]
    pub(super) json: bool,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    update: UpdateFlags,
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
    pub(super) fn service(self) -> Result<Service> {
        let mount = self.update.mount(self.snapshot, self.root)?;
        mount.current()?;
        Ok(Service::new(vec![mount], self.options))
    }

    fn ask(self, tool: &str, mut arguments: Arguments) -> Result<ExitCode> {
        if self.json {
            arguments.insert("format".to_owned(), "json".into());
        }
        let reply = self.service()?.call(tool, arguments, Deadline::after(TIME_LIMIT));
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
