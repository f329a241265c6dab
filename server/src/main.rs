//! `magesnap-server`: serves snapshots over MCP, and needs nothing but them.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use magesnap_server::logging::LogOptions;
use magesnap_server::service::{Options, Service};
use magesnap_server::{mcp, paths};

/// Answers questions about a Magento 2 shop from its snapshot, over MCP. It writes nothing.
#[derive(Parser)]
#[command(version)]
struct Command {
    /// The snapshot's folder [default: $MAGESNAP_SNAPSHOT, else ROOT/.magesnap/snapshot]
    dir: Option<PathBuf>,

    /// The shop's files, so that answers can mark those that have changed since the build
    #[arg(long)]
    root: Option<PathBuf>,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    log: LogOptions,
}

fn main() -> ExitCode {
    let command = Command::parse();
    command.log.start();
    match serve(command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn serve(command: Command) -> Result<(), Box<dyn std::error::Error>> {
    if let Some(root) = command.root.as_ref().filter(|root| !root.is_dir()) {
        return Err(format!("--root {} is not a folder", root.display()).into());
    }
    let dir =
        paths::snapshot_or_default(command.dir, &paths::root_or_default(command.root.clone()));
    let service = Service::open(dir, command.root, command.options)?;
    service.keep_fresh();
    Ok(mcp::serve_stdio(mcp::Handler(Arc::new(service)))?)
}
