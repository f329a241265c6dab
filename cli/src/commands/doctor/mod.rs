//! `magesnap doctor`: what was found, and what to do about each gap. It writes nothing.

mod agents;
mod line;
mod shop;
mod snapshot;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use itertools::Itertools;
use magesnap_indexer::walk::{self, WalkOptions};

use self::line::Line;
use super::index::WalkFlags;
use super::init::Project;
use super::{print, root};

#[derive(clap::Args)]
pub struct Doctor {
    #[arg(help = root::HELP)]
    root: Option<PathBuf>,

    /// The snapshot's folder [default: $MAGESNAP_SNAPSHOT, else ROOT/.magesnap/snapshot]
    #[arg(long, value_name = "DIR")]
    snapshot: Option<PathBuf>,

    #[command(flatten)]
    walk: WalkFlags,
}

impl Doctor {
    pub fn run(self) -> Result<ExitCode> {
        let root = root::seek(self.root);
        let folder = root::snapshot_folder(self.snapshot, &root);
        let options = WalkOptions { output: Some(folder.clone()), ..self.walk.options() };
        let (version, program) = (env!("CARGO_PKG_VERSION"), env::current_exe()?);
        let mut lines = vec![Line::ok("Program", format!("{version}, {}", program.display()))];
        match walk::walk(&root, &options) {
            Ok(tree) => {
                let project = Project::around(&root)?;
                let program = project.installed().in_shell();
                lines.extend(shop::lines(&root.canonicalize()?, &tree));
                lines.extend(snapshot::lines(&folder, &root, &program));
                lines.extend(agents::lines(&project, &program));
            }
            Err(error) => lines.push(Line::gap("Shop", error, "Run this in the shop's folder.")),
        }
        print(lines.iter().format("\n"))?;
        Ok(if lines.iter().any(Line::is_gap) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
