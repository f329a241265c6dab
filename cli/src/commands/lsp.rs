//! `magesnap lsp`: the watch and the language server in one process.

use std::path::{self, Path};
use std::process::ExitCode;
use std::sync::Arc;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use magesnap_format::Manifest;
use magesnap_indexer::build::{BuildOptions, Progress};

use super::rector::RectorFlags;
use super::root;
use super::watch::{self, WatchFlags};
use crate::watch::{Keeper, Status};

#[derive(clap::Args)]
pub struct Lsp {
    /// Speak on stdin and stdout, as it always does. Some editors pass this
    #[arg(long)]
    stdio: bool,

    /// Show what the shop's Rector would change in open files. It runs the shop's code
    #[arg(long)]
    rector: bool,

    #[command(flatten)]
    rector_flags: RectorFlags,

    #[command(flatten)]
    watch: WatchFlags,
}

impl Lsp {
    pub fn run(self) -> Result<ExitCode> {
        magesnap_lsp::serve(self.rector.then(|| self.rector_flags.rector()), |folders| {
            let here = env::current_dir().ok().filter(|_| folders.is_empty());
            let found = || folders.iter().chain(&here).find_map(|folder| root::around(folder));
            let root = root::named(self.watch.root.clone()).or_else(found);
            let root =
                path::absolute(root.context("there is no Magento shop in or around this folder")?)?;
            ensure!(root.is_dir(), "there is no shop at {}: it is not a folder", root.display());
            let keeper =
                Keeper::new(read_options(&root)?, read_options, self.watch.poll, Progress::silent);
            let keeper = Arc::new(keeper);
            let running = Arc::clone(&keeper);
            thread::spawn(move || {
                let Err(error) = running.run(&|event| tracing::info!("{event}"));
                running.updates().wait_for_start(format!("{error:#}"));
            });
            Ok(Box::new(Watch(keeper)))
        })
    }
}

/// An editor has no use for vectors. It keeps up those that a snapshot has, for the agents that
/// share it, but never downloads the model to make the first.
fn read_options(root: &Path) -> Result<BuildOptions> {
    let mut options = watch::read_options(root)?;
    let has_vectors = Manifest::read(&options.output).is_ok_and(|it| it.model.is_some());
    options.model.take_if(|_| !has_vectors);
    Ok(options)
}

struct Watch(Arc<Keeper>);

impl magesnap_lsp::Watch for Watch {
    fn options(&self) -> Result<BuildOptions> {
        read_options(&self.0.options().root)
    }

    fn progress(&self) -> Result<Option<String>, String> {
        match self.0.updates().status() {
            Status { updating: None, fault: Some(fault), .. } => Err(fault),
            Status { updating, .. } => Ok(updating),
        }
    }
}
