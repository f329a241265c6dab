//! `magesnap snapshot diff`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use magesnap_format::{Snapshot, Store, archive};
use magesnap_server::answer::{Answer, Text};
use magesnap_server::diff::{self, Severity};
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

    /// Exit with 1 if a change is this serious, or more
    #[arg(long, value_enum, value_name = "SEVERITY")]
    fail_on: Option<Severity>,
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
        let (old, new) = rayon::join(|| Unpacked::of(&self.old), || Unpacked::of(&self.new));
        let (old, new) = (old?, new?);
        let report = diff::compare(&Snapshot::open(&old.dir)?, &Snapshot::open(&new.dir)?)?;
        print(match self.format {
            Format::Json => serde_json::to_string_pretty(&report)?,
            Format::Markdown => report.to_markdown(),
            Format::Text => {
                let mut text = Text::new(usize::MAX);
                report.render(&mut text);
                text.finish().0
            }
        })?;
        let worst = report.page.results.first().map(|change| change.severity);
        let fails = worst.zip(self.fail_on).is_some_and(|(worst, bar)| worst <= bar);
        Ok(if fails { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

/// A snapshot's folder. That of an archive lasts as long as this value.
struct Unpacked {
    dir: PathBuf,
    _scratch: Option<TempDir>,
}

impl Unpacked {
    fn of(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Ok(Self { dir: path.to_owned(), _scratch: None });
        }
        let scratch = magesnap_format::files::private_folder()
            .context("cannot make a folder to unpack into; set TMPDIR")?;
        archive::load(path, &Store::lock(scratch.path())?)?;
        Ok(Self { dir: scratch.path().to_owned(), _scratch: Some(scratch) })
    }
}
