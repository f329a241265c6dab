//! `magesnap snapshot diff`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use magesnap_analysis::{Analysis, Deadline};
use magesnap_format::{Snapshot, Store, archive};
use magesnap_server::answer::{Answer, Page, Text};
use magesnap_server::diff::{Filter, MinSeverity, Report};
use tempfile::TempDir;

use super::print;

#[derive(clap::Args)]
pub struct Diff {
    /// An archive or a snapshot's folder
    old: PathBuf,

    /// An archive or a snapshot's folder
    new: PathBuf,

    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    /// Exit with 1 if a listed change is this serious, or more
    #[arg(long, value_enum, value_name = "SEVERITY")]
    fail_on: Option<MinSeverity>,

    #[command(flatten)]
    filter: Filter,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    /// For a pull request's comment
    Markdown,
    Json,
}

impl Diff {
    pub fn run(self) -> Result<ExitCode> {
        let (old, new) = rayon::join(|| Unpacked::open(&self.old), || Unpacked::open(&self.new));
        let (old, new) = (old?, new?);
        let (before, after) =
            (Analysis::new(Snapshot::open(&old.dir)?), Analysis::new(Snapshot::open(&new.dir)?));
        let changes =
            self.filter.changes(&before.shop(Deadline::never()), &after.shop(Deadline::never()))?;
        let fails = self.fail_on.is_some_and(|least| changes.iter().any(|it| least.is_met_by(it)));
        let report = Report { page: Page::whole(changes) };
        print(match self.format {
            Format::Json => serde_json::to_string_pretty(&report)?,
            Format::Markdown => report.to_markdown(),
            Format::Text => {
                let mut text = Text::new(usize::MAX);
                report.render(&mut text);
                text.finish().0
            }
        })?;
        Ok(if fails { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

/// A snapshot's folder. That of an archive lasts as long as this value.
pub(super) struct Unpacked {
    pub(super) dir: PathBuf,
    _scratch: Option<TempDir>,
}

impl Unpacked {
    pub(super) fn open(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Ok(Self { dir: path.to_owned(), _scratch: None });
        }
        let scratch = magesnap_format::files::private_folder()
            .context("cannot make a folder to unpack into; set TMPDIR")?;
        archive::load(path, &Store::lock(scratch.path())?)?;
        Ok(Self { dir: scratch.path().to_owned(), _scratch: Some(scratch) })
    }
}
