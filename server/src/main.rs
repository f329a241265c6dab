//! `magesnap-server`: serves snapshots over MCP, and needs nothing but them.

use std::error::Error;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser};
use itertools::Itertools;
use magesnap_server::http::HttpOptions;
use magesnap_server::logging::LogOptions;
use magesnap_server::service::{Mount, Options, Service};
use magesnap_server::{environment, mcp, paths};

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

fn mounts(snapshots: &[PathBuf], roots: &[PathBuf]) -> Result<Vec<Mount>, String> {
    let mut dirs = snapshots.iter().map(named).collect_vec();
    let roots = roots.iter().map(named).collect_vec();
    if dirs.is_empty() {
        let root = paths::root_or_default(roots.first().map(|(_, root)| root.clone()));
        dirs.push((None, paths::snapshot_or_default(None, &root)));
    }
    if dirs.len() > 1 && dirs.iter().chain(&roots).any(|(name, _)| name.is_none()) {
        return Err("several snapshots each need a name: NAME=DIR, and --root NAME=ROOT".into());
    }
    let first = dirs[0].0.unwrap_or(Mount::DEFAULT_NAME);
    let [dirs, roots] = [dirs, roots]
        .map(|all| all.into_iter().map(|(name, path)| (name.unwrap_or(first), path)).collect_vec());
    for all in [&dirs, &roots] {
        if let Some(name) = all.iter().map(|(name, _)| name).duplicates().next() {
            return Err(format!("`{name}` is given twice"));
        }
    }
    let path_in = |all: &[(&str, PathBuf)], name: &str| {
        all.iter().find(|(other, _)| *other == name).map(|(_, path)| path.clone())
    };
    if let Some((name, _)) = roots.iter().find(|(name, _)| path_in(&dirs, name).is_none()) {
        return Err(format!("--root names `{name}`, but no snapshot has that name"));
    }
    Ok(Vec::from_iter(
        dirs.iter().map(|(name, dir)| Mount::new(name, dir.clone(), path_in(&roots, name))),
    ))
}

/// Splits `NAME=PATH`. A folder whose own name looks like that can be given as `./a=b`.
fn named(word: &impl AsRef<std::path::Path>) -> (Option<&str>, PathBuf) {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
    };
    match word.as_ref().to_str().and_then(|word| word.split_once('=')) {
        Some((name, path)) if is_name(name) => (Some(name), path.into()),
        _ => (None, word.as_ref().to_owned()),
    }
}
