//! `magesnap watch`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::BoolishValueParser;

use super::index::{BuildFlags, report};
use super::inform;
use crate::watch::{Event, Keeper};
use magesnap_indexer::build::Progress;

#[derive(clap::Args)]
pub struct Watch {
    #[command(flatten)]
    flags: WatchFlags,
}

/// The flags of the commands that keep a snapshot up to date.
#[derive(clap::Args)]
pub struct WatchFlags {
    /// The shop [default: $MAGENTO_ROOT, else the one around the current folder]
    pub(super) root: Option<PathBuf>,

    /// The snapshot's folder [default: $MAGESNAP_SNAPSHOT, else ROOT/.magesnap/snapshot]
    #[arg(short, long, visible_alias = "snapshot", value_name = "DIR")]
    output: Option<PathBuf>,

    /// Look for changes about once a second, where file events do not arrive, as on some bind mounts
    #[arg(long, env = "MAGESNAP_POLL", value_parser = BoolishValueParser::new())]
    poll: bool,

    #[command(flatten)]
    build: BuildFlags,
}

impl WatchFlags {
    pub fn keeper(self, progress: fn() -> Progress) -> Keeper {
        Keeper::new(self.build.options(self.root, self.output), self.poll, progress)
    }
}

impl Watch {
    pub fn run(self) -> Result<ExitCode> {
        let keeper = self.flags.keeper(Progress::on_stderr);
        let output = keeper.options().output.clone();
        let tell = |event: Event<'_>| match event {
            Event::Published(built, took) => report(built, took, &output),
            event => inform(event),
        };
        match keeper.run(&tell)? {}
    }
}
