//! `magesnap watch`.

use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::BoolishValueParser;
use clap::{CommandFactory, FromArgMatches};

use super::index::{BuildFlags, report};
use super::{Cli, inform, root, settings};
use crate::watch::{Event, Keeper};
use magesnap_indexer::build::{BuildOptions, Progress};

#[derive(clap::Args)]
pub struct Watch {
    #[command(flatten)]
    flags: WatchFlags,
}

/// The flags of the commands that keep a snapshot up to date.
#[derive(clap::Args)]
pub struct WatchFlags {
    /// The shop [default: $MAGENTO_ROOT, else the one around the current folder]
    pub root: Option<PathBuf>,

    /// The snapshot's folder [default: $MAGESNAP_SNAPSHOT, else ROOT/.magesnap/snapshot]
    #[arg(short, long, visible_alias = "snapshot", value_name = "DIR")]
    output: Option<PathBuf>,

    /// Look for changes about once a second, where file events do not arrive, as on some bind mounts
    #[arg(long, env = "MAGESNAP_POLL", value_parser = BoolishValueParser::new())]
    pub poll: bool,

    #[command(flatten)]
    build: BuildFlags,
}

impl WatchFlags {
    pub fn keeper(self, progress: fn() -> Progress) -> Result<Keeper> {
        // `.` would stay with the old folder when the shop is replaced.
        let root = path::absolute(root::seek(self.root))?;
        let options = self.build.options(Some(root), self.output);
        Ok(Keeper::new(options, read_options, self.poll, progress))
    }
}

/// Reads this process's command line again, with the settings of the shop as they are now.
pub fn read_options(root: &Path) -> Result<BuildOptions> {
    let matches = settings::matches_in(Cli::command(), root)?;
    let flags = WatchFlags::from_arg_matches(matches.subcommand().context("no command")?.1)?;
    Ok(flags.build.options(Some(root.to_owned()), flags.output))
}

impl Watch {
    pub fn run(self) -> Result<ExitCode> {
        let keeper = self.flags.keeper(Progress::on_stderr)?;
        let output = keeper.options().output.clone();
        let tell = |event: Event<'_>| match event {
            Event::Published(built, took) => report(built, took, &output),
            event => inform(event),
        };
        match keeper.run(&tell)? {}
    }
}
