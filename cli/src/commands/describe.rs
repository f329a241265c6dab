//! `magesnap describe`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;
use itertools::Itertools;
use magesnap_server::answer::counted;
use magesnap_server::root;

use super::index::WalkFlags;
use super::{inform, print};
use crate::describe::{Api, DescribeOptions, FILE, Plan};

#[derive(clap::Args)]
pub struct Describe {
    /// The shop [default: $MAGENTO_ROOT, else the one around the current folder]
    root: Option<PathBuf>,

    /// Only the shop's own files, which is the default
    #[arg(long, conflicts_with = "all")]
    own: bool,

    /// Also the files of Magento and other packages, paid ones included
    #[arg(long)]
    all: bool,

    /// Also the files that have a description
    #[arg(long)]
    force: bool,

    /// List the files, and send nothing
    #[arg(long)]
    dry_run: bool,

    /// Do not ask before sending
    #[arg(short, long)]
    yes: bool,

    #[command(flatten)]
    options: DescribeOptions,

    #[command(flatten)]
    walk: WalkFlags,
}

impl Describe {
    pub fn run(self) -> Result<ExitCode> {
        let plan = Plan::new(&root::seek(self.root), &self.walk.options())?;
        let plan = if self.force { plan } else { plan.without_described() };
        let plan = if self.all { plan } else { plan.without_packages() };
        if plan.files.is_empty() {
            inform(format_args!("Nothing to send: {FILE} is up to date."));
            return Ok(ExitCode::SUCCESS);
        }
        inform(format_args!(
            "{} ({} KB) to send to {}.",
            counted(plan.files.len(), "di.xml file"),
            plan.files.iter().map(|file| file.text.len()).sum::<usize>().div_ceil(1000),
            self.options.describe_model,
        ));
        if self.dry_run {
            return print(plan.files.iter().map(|file| &file.path).format("\n"));
        }
        let api = Api::new(&self.options)?;
        ensure!(self.yes || is_confirmed()?, "nothing was sent");

        let bar = ProgressBar::new(plan.files.len() as u64);
        let tally = plan.run(&api, &|| bar.inc(1));
        bar.finish_and_clear();
        tally.passed_over.iter().for_each(inform);
        inform(&tally);
        match (tally.fault, tally.passed_over.len()) {
            (Some(fault), _) => bail!("{fault}; the next run goes on from here"),
            (None, 0) => Ok(ExitCode::SUCCESS),
            (None, count) => bail!("{} got no description", counted(count, "file")),
        }
    }
}

/// Without a terminal there is nobody to ask.
fn is_confirmed() -> io::Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(true);
    }
    inform("Anthropic bills for this. Go on? [y/N]");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
