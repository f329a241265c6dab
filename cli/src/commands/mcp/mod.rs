//! `magesnap mcp`: the indexer, the watch and the server in one process, for a laptop.

mod describe;
mod index;
mod rector;
mod rename;

use std::process::ExitCode;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use magesnap_analysis::Error;
use magesnap_format::Snapshot;
use magesnap_server::git::EarlierFiles;
use magesnap_server::mcp;
use magesnap_server::mount::{Builder, Mount};
use magesnap_server::options::Options;
use magesnap_server::service::Service;
use magesnap_server::tool::Tool;

use super::rector::RectorFlags;
use super::watch::WatchFlags;
use crate::describe::DescribeOptions;
use crate::watch::{Event, Keeper, Status, Updates};
use magesnap_indexer::build::{BuildOptions, Progress};
use magesnap_indexer::overlay;

/// A question that comes right after an edit waits this long for the edit to be in the snapshot.
const UPDATE_PATIENCE: Duration = Duration::from_secs(6);
/// A question waits this long for the first snapshot, which leaves it time to be answered.
const FIRST_BUILD_PATIENCE: Duration = Duration::from_secs(18);
/// The rules that `init` writes send an agent to these, so they are listed beside the core tools.
const NAMED_BY_RULES: [&str; 3] = ["overview", "find_layout", "validate_config"];
const LOOK_INTERVAL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Mcp {
    #[command(flatten)]
    answers: Options,

    #[command(flatten)]
    describe: DescribeOptions,

    #[command(flatten)]
    rector: RectorFlags,

    #[command(flatten)]
    watch: WatchFlags,
}

impl Mcp {
    pub fn run(self) -> Result<ExitCode> {
        let keeper = self.watch.keeper(Progress::silent)?;
        let (options, updates) = (keeper.options(), Arc::clone(keeper.updates()));
        let root = options.root.clone();
        ensure!(root.is_dir(), "there is no shop at {}: it is not a folder", root.display());

        let mut mount = Mount::new(Mount::DEFAULT_NAME, options.output.clone(), Some(root.clone()));
        mount.builder =
            Some(Arc::new(Builds { updates: Arc::clone(&updates), options: options.clone() }));
        // A snapshot that is there serves at once. If there is none, the keeper builds it.
        mount.current().ok();
        let mut service = Service::new(vec![mount], self.answers);
        let mount = Arc::clone(&service.mounts[0]);
        let (its_updates, its_mount) = (Arc::clone(&updates), Arc::clone(&mount));
        service.tools.push(index::tool(move |args| index::run(&its_updates, &its_mount, args)));
        service.tools.push(rename::tool(rename::runner(Arc::clone(&mount), root.clone())));
        service.tools.push(describe::tool(describe::runner(self.describe, root)));
        let (its_mount, budget) = (Arc::clone(&mount), service.options.max_chars);
        let runner = rector::runner(self.rector.rector(), its_mount, options.root.clone(), budget);
        service.tools.push(rector::tool(runner));
        for tool in &mut service.tools {
            tool.is_core |= NAMED_BY_RULES.contains(&tool.name);
        }
        service.keep_fresh();
        thread::spawn(move || keep(&keeper, &mount));

        mcp::serve_stdio(mcp::Handler(Arc::new(service)))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// The tools that this command adds, for their descriptions. They have no shop to act on.
pub fn added_tools() -> Vec<Tool> {
    let refusal = || Error::invalid("Only `magesnap mcp` runs this tool.");
    vec![
        index::tool(move |_| Err(refusal())),
        rename::tool(move |_| Err(refusal())),
        describe::tool(move |_| Err(refusal())),
        rector::tool(move |_| Err(refusal())),
    ]
}

/// The client shows an answer to its user, but seldom the reason that a server ended. So even a
/// folder without a shop is served, with that fault as every answer.
fn keep(keeper: &Keeper, mount: &Mount) {
    let tell = |event: Event<'_>| match event {
        Event::Published(..) => match mount.refresh() {
            Ok(()) => tracing::info!("{event}"),
            Err(error) => tracing::warn!("{error}"),
        },
        Event::Polling(_) | Event::PollingVendor(_) | Event::Failed(_) | Event::NoVectors(_) => {
            tracing::warn!("{event}")
        }
        Event::Following | Event::Watching | Event::Embedding => tracing::info!("{event}"),
    };
    loop {
        let Err(error) = keeper.run(&tell);
        tracing::warn!("{error:#}");
        keeper.updates().wait_for_start(format!("{error:#}"));
    }
}

struct Builds {
    updates: Arc<Updates>,
    options: BuildOptions,
}

impl Builder for Builds {
    fn prepare(&self, mount: &Mount) -> magesnap_analysis::Result<()> {
        let deadline = Instant::now() + FIRST_BUILD_PATIENCE;
        self.updates.wait_for_update(UPDATE_PATIENCE);
        if self.updates.follows() {
            // If the leader's snapshot is not sound, the last one serves on.
            mount.refresh().ok();
        }
        while mount.current().is_err() {
            let status = self.updates.status();
            if let (Some(fault), None) = (&status.fault, &status.updating) {
                return Err(Error::invalid(format!(
                    "The shop could not be indexed: {fault}. magento_index tries again."
                )));
            }
            if Instant::now() > deadline {
                let progress = status.updating.as_deref().unwrap_or("starting");
                return Err(Error::invalid(format!(
                    "The first snapshot is still being built ({progress}). Ask again shortly."
                )));
            }
            thread::sleep(LOOK_INTERVAL);
        }
        Ok(())
    }

    fn outdated(&self) -> Option<String> {
        let Status { updating, fault, .. } = self.updates.status();
        let updating = updating.map(|progress| format!("an update is under way ({progress})"));
        updating.or(fault.map(|fault| format!("the last update failed: {fault}")))
    }

    fn earlier_state(
        &self,
        now: &Snapshot,
        files: &EarlierFiles,
    ) -> magesnap_analysis::Result<Snapshot> {
        overlay::from_snapshot(&self.options, now, files).map_err(|error| {
            Error::invalid(format!("The shop's earlier state could not be indexed: {error:#}."))
        })
    }
}
