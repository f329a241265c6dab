//! The command line: one file a subcommand.

mod check;
mod completions;
mod describe;
mod diff;
mod doctor;
mod embed;
mod index;
mod init;
mod lsp;
mod mcp;
mod query;
mod rector;
mod rename;
mod settings;
mod snapshot;
mod tools;
mod ui;
mod update;
mod validate;
mod watch;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use magesnap_server::logging::LogOptions;
use magesnap_server::root;

/// Indexes a Magento 2 shop into a sealed snapshot, and answers questions from it.
#[derive(Parser)]
#[command(name = "magesnap", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    log: LogOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Index a shop, and set up Claude Code, Cursor, VS Code and Codex to ask about it
    Init(init::Init),
    /// Say what was found of the shop and its set-up, and exit with 1 for a gap
    Doctor(doctor::Doctor),
    /// Build the snapshot of a shop, or bring it up to date
    Index(index::Index),
    /// Keep the snapshot up to date as files change
    Watch(watch::Watch),
    /// Index, watch and serve a shop over MCP, in one process
    Mcp(mcp::Mcp),
    /// Index, watch and serve a shop to an editor, as a language server
    Lsp(lsp::Lsp),
    /// Pack, unpack and inspect snapshots
    #[command(subcommand)]
    Snapshot(snapshot::Snapshot),
    /// Find code by words or by name
    Search(query::Search),
    /// Ask any of the MCP tools
    Query(query::Query),
    /// Describe the tools and their parameters
    Tools(tools::Tools),
    /// Report what Magento would fail on or ignore, and exit with 1 for errors
    Check(check::Check),
    /// Rename or move a symbol across PHP, XML, templates and scripts
    Rename(rename::Rename),
    /// Run the shop's Rector, and hold back each change that would break wiring
    Rector(rector::Rector),
    /// Show what a snapshot holds, and which files had problems
    Stats(query::Stats),
    /// Browse snapshots on a local page
    Ui(ui::Ui),
    /// Score search against queries whose answers you know
    Validate(validate::Validate),
    /// Print the vector of a query
    Embed(embed::Embed),
    /// Have a language model describe di.xml files, for search
    Describe(describe::Describe),
    /// Print a shell's completion script
    Completions(completions::Completions),
}

/// Exits with 0 for success, 1 for a failure or findings, and 2 for wrong usage.
pub fn run() -> ExitCode {
    parse_and_run().unwrap_or_else(|error| {
        inform(format_args!("error: {error:#}"));
        ExitCode::FAILURE
    })
}

fn parse_and_run() -> Result<ExitCode> {
    let matches = settings::matches(Cli::command())?;
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    cli.log.start();
    match cli.command {
        Command::Init(command) => command.run(),
        Command::Doctor(command) => command.run(),
        Command::Index(command) => command.run(),
        Command::Watch(command) => command.run(),
        Command::Mcp(command) => command.run(),
        Command::Lsp(command) => command.run(),
        Command::Snapshot(command) => command.run(),
        Command::Search(command) => command.run(),
        Command::Query(command) => command.run(),
        Command::Tools(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Rename(command) => command.run(),
        Command::Rector(command) => command.run(),
        Command::Stats(command) => command.run(),
        Command::Ui(command) => command.run(),
        Command::Validate(command) => command.run(),
        Command::Embed(command) => command.run(),
        Command::Describe(command) => command.run(),
        Command::Completions(command) => command.run(),
    }
}

/// Writes a command's result. A reader that has had enough, such as `head`, is no failure.
fn print(result: impl Display) -> Result<ExitCode> {
    match writeln!(io::stdout().lock(), "{result}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Writes a message for people. If even stderr is closed, there is nobody to tell.
fn inform(message: impl Display) {
    writeln!(io::stderr().lock(), "{message}").ok();
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}
