//! `magesnap-server`: serves snapshots over MCP, and needs nothing but them.

use std::error::Error;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser};
use magesnap_server::http::HttpOptions;
use magesnap_server::logging::LogOptions;
use magesnap_server::mount::{Mount, mounts};
use magesnap_server::options::Options;
use magesnap_server::service::Service;
use magesnap_server::{environment, mcp, memory};

/// Answers questions about a Magento 2 shop from its snapshot, over MCP. It writes nothing.
#[derive(Parser)]
#[command(version)]
struct Command {
    /// The snapshot's folder, or several with their names [default: $MAGESNAP_SNAPSHOT, else ROOT/.magesnap/snapshot]
    #[arg(value_name = "[NAME=]DIR")]
    snapshots: Vec<PathBuf>,

    /// The shop's files, so that answers can mark those that have changed since the build
    #[arg(long, value_name = "[NAME=]ROOT")]
    root: Vec<PathBuf>,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    log: LogOptions,

    #[command(flatten)]
    http: HttpOptions,
}

fn main() -> ExitCode {
    memory::fit_address_space();
    memory::use_small_pages();
    let matches = environment::without_empty_variables(Command::command()).get_matches();
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    command.log.start();
    let mounts = mounts(&command.snapshots, &command.root)
        .unwrap_or_else(|misuse| Command::command().error(ErrorKind::InvalidValue, misuse).exit());
    match serve(mounts, command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            writeln!(std::io::stderr(), "error: {error}").ok();
            ExitCode::FAILURE
        }
    }
}

fn serve(mounts: Vec<Mount>, command: Command) -> Result<(), Box<dyn Error>> {
    let endpoint = command.http.endpoint()?;
    for mount in &mounts {
        if let Some(root) = mount.root.as_ref().filter(|root| !root.is_dir()) {
            return Err(format!("--root {} is not a folder", root.display()).into());
        }
        // A client on stdio waits for its handshake. A replica must not take calls that it would fail.
        if endpoint.is_some() { mount.refresh()? } else { mount.current().map(drop)? }
    }
    let service = Service::new(mounts, command.options);
    service.keep_fresh();
    let handler = mcp::Handler(Arc::new(service));
    match endpoint {
        Some(endpoint) => Ok(endpoint.serve(handler)?),
        None => Ok(mcp::serve_stdio(handler)?),
    }
}
