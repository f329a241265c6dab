//! `magesnap rector`, and the flags of all that runs Rector.

use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use itertools::Itertools;
use magesnap_analysis::{Analysis, Deadline};
use magesnap_format::Snapshot;
use magesnap_format::records::php::short_name;
use magesnap_indexer::build::{BuildOptions, workers};
use magesnap_indexer::overlay::Unsaved;
use magesnap_refactor::rector::{self, Fault, Outcome, Settings};
use magesnap_refactor::{Checkout, Extent, begin, current, write};
use magesnap_server::answer::counted;

use super::index::BuildFlags;
use super::inform;

#[derive(clap::Args)]
pub struct Rector {
    /// A file or folder in the shop
    path: PathBuf,

    /// Make the changes, and not only show them
    #[arg(long)]
    write: bool,

    /// The shop [default: $MAGENTO_ROOT, else the one around the current folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,

    /// The snapshot whose work is reused [default: $MAGESNAP_SNAPSHOT, else ROOT/.magesnap/snapshot]
    #[arg(long, value_name = "DIR")]
    snapshot: Option<PathBuf>,

    #[command(flatten)]
    rector: RectorFlags,

    #[command(flatten)]
    flags: BuildFlags,
}

/// None is a key of `magesnap.toml`, which comes with a checkout and may name nothing to run.
#[derive(clap::Args)]
pub struct RectorFlags {
    /// Rector's config [default: rector.php or rector.dist.php in its working folder]
    #[arg(long, value_name = "FILE")]
    rector_config: Option<PathBuf>,

    /// Rector's working folder [default: the shop]
    #[arg(long, value_name = "DIR")]
    rector_dir: Option<PathBuf>,

    /// Stop a run of Rector after this time
    #[arg(long, value_name = "SECONDS", default_value_t = 600,
          value_parser = clap::value_parser!(u32).range(1..))]
    rector_timeout: u32,

    /// The PHP that runs Rector, such as "docker compose exec -T php php"
    #[arg(long, value_name = "COMMAND", default_value = "php")]
    rector_php: String,
}

impl RectorFlags {
    pub fn rector(&self) -> rector::Rector {
        rector::Rector::new(Settings {
            config: self.rector_config.clone(),
            folder: self.rector_dir.clone(),
            seconds: self.rector_timeout,
            php: self.rector_php.clone(),
        })
    }
}

impl Rector {
    pub fn run(self) -> Result<ExitCode> {
        let mut options = self.flags.options(self.root, self.snapshot);
        options.root = path::absolute(&options.root)?;
        let path = if self.path.exists() { path::absolute(self.path)? } else { self.path };
        let (mut rector, base) = (self.rector.rector(), Snapshot::open(&options.output).ok());
        let outcome = workers(&options)?.install(|| {
            let completed = begin(&options.root, self.write)?;
            completed.iter().for_each(|title| inform(format_args!("Completed `{title}` first.")));
            let now = current(&options, base.as_ref())?;
            let extent = if self.write { Extent::Whole } else { Extent::Nearby };
            process(&mut rector, &options, &now, &path, extent)
        })?;
        // A reader that has had enough, such as `head`, is no failure.
        io::stdout().write_all(&outcome.plan.diff()).ok();
        tell(&outcome, self.write);
        Ok(outcome.exit_code(self.write).into())
    }
}

/// `now` is the shop as it is on disk. What has passed the whole judgement is written.
pub fn process(
    rector: &mut rector::Rector,
    options: &BuildOptions,
    now: &Analysis,
    path: &Path,
    extent: Extent,
) -> magesnap_refactor::Result<Outcome> {
    let (shop, unsaved) = (&now.shop(Deadline::never()), &Unsaved::new());
    let outcome = rector.process(Checkout { options, shop, unsaved }, path, extent)?;
    if extent == Extent::Whole && !outcome.plan.is_empty() {
        write(&options.root, &format!("rector {}", path.display()), &outcome.plan)?;
    }
    Ok(outcome)
}

fn tell(Outcome { changes, plan, faults, printed, .. }: &Outcome, is_written: bool) {
    if !printed.is_empty() {
        inform(format_args!("Rector also printed: {printed}"));
    }
    for change in changes {
        let rules = change.rules.iter().map(|rule| short_name(rule)).format(", ");
        match &change.held_back {
            Some(reason) => inform(format_args!("held back: {} ({rules}): {reason}", change.path)),
            None => inform(format_args!("{}: {rules}", change.path)),
        }
    }
    for Fault { message, file, line } in faults {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        inform(format_args!("error: {file}{line}: {message}"));
    }
    let held_back = changes.iter().filter(|change| change.held_back.is_some()).count();
    let (files, verb) = (plan.files().len(), if is_written { "changed" } else { "would change" });
    let advice = if is_written || files == 0 { "" } else { " --write makes the changes." };
    inform(format_args!("{} {verb}, {held_back} held back.{advice}", counted(files, "file")));
}
