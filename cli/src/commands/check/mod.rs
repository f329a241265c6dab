//! `magesnap check`: the rules' findings, as a gate for a change.

mod explain;
mod gitlab;
mod judged;
mod repository;
mod sarif;
mod text;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::builder::PossibleValuesParser;
use magesnap_check::{Baseline, Finding, Selection, Severity, all_rules, rule_named};
use magesnap_format::rules::INCOMPLETE_SHOP;
use magesnap_format::{Snapshot, files};
use magesnap_indexer::build::{BuildOptions, Progress, workers};
use magesnap_indexer::overlay::{self, Unsaved};
use magesnap_indexer::walk::NewModules;
use magesnap_server::answer::counted;
use serde_json::json;

use self::judged::Judged;
use super::index::BuildFlags;
use super::print;

#[derive(clap::Args)]
pub struct Check {
    /// The shop, whose files are checked as they are now [default: $MAGENTO_ROOT, else the one around the current folder]
    root: Option<PathBuf>,

    /// Without ROOT, report what this snapshot holds; with it, reuse the snapshot's work
    #[arg(long, value_name = "DIR", env = "MAGESNAP_SNAPSHOT")]
    snapshot: Option<PathBuf>,

    /// Report Magento's code and that of other packages too
    #[arg(long)]
    all: bool,

    /// Report only what fails now and did not at this commit, anywhere in the shop
    #[arg(long, value_name = "GIT_REF", conflicts_with_all = ["against", "php", "write_baseline"])]
    since: Option<String>,

    /// Check the extension at ROOT as if it were installed in the shop of this snapshot or archive
    #[arg(long, value_name = "SNAPSHOT", conflicts_with_all = ["all", "php"])]
    against: Option<PathBuf>,

    /// Accept today's findings, by writing them to magesnap-baseline.json
    #[arg(long, conflicts_with_all = ["format", "json"])]
    write_baseline: bool,

    /// Report what the baseline accepts too
    #[arg(long)]
    no_baseline: bool,

    /// Say what a rule means, with a faulty and a sound example
    #[arg(long, value_name = "RULE", hide_possible_values = true, value_parser = rule_ids())]
    explain: Option<String>,

    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Leave out the findings of these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', hide_possible_values = true,
          value_parser = rule_ids())]
    skip: Vec<String>,

    /// Exit with 1 for warnings too
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    flags: BuildFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// In a terminal as `full`, and else a line for each finding
    Text,
    /// Each finding with its source line
    Full,
    Json,
    Sarif,
    /// GitLab's code quality report
    Gitlab,
}

fn rule_ids() -> PossibleValuesParser {
    PossibleValuesParser::new(all_rules().map(|rule| rule.id))
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        if let Some(rule) = self.explain.as_deref().and_then(rule_named) {
            return print(explain::page(rule));
        }
        let mut options = self.flags.clone().options(self.root.clone(), self.snapshot.clone());
        options.walk.new_modules = NewModules::On;
        let is_read = !self.no_baseline && !self.write_baseline;
        let baseline = is_read.then(|| Baseline::read(&options.root)).transpose()?;
        let mut judged = workers(&options)?.install(|| self.judge(&options))?;
        judged.leave_out(&self.skip, &baseline.unwrap_or_default());
        if self.write_baseline {
            return write_baseline(&judged.shown, &options.root);
        }
        let Judged { shown, hidden, accepted, .. } = &judged;
        print(match if self.json { Format::Json } else { self.format } {
            Format::Text if !io::stdout().is_terminal() => text::lines(&judged),
            Format::Text | Format::Full => text::with_source(&judged)?,
            Format::Json => {
                let (total, hidden) = (shown.len(), hidden.len());
                json!({ "total": total, "results": shown, "hidden": hidden, "accepted": accepted })
                    .to_string()
            }
            Format::Sarif => serde_json::to_string_pretty(&sarif::log(shown, &options.root))?,
            Format::Gitlab => serde_json::to_string_pretty(&gitlab::report(shown, &options.root))?,
        })?;
        let mildest = if self.strict { Severity::Warning } else { Severity::Error };
        let fails = shown.iter().any(|reported| reported.severity <= mildest);
        Ok(if fails { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    fn judge(&self, options: &BuildOptions) -> Result<Judged> {
        if let Some(shop) = &self.against {
            return Judged::against(options, shop);
        }
        let needs_files = self.root.is_some() || self.flags.php.is_some() || self.since.is_some();
        let snapshot = match &self.snapshot {
            Some(dir) if !needs_files => Snapshot::open(dir)?,
            _ => files_now(options)?,
        };
        match &self.since {
            Some(revision) => Judged::since(options, snapshot, revision),
            None => Judged::whole(snapshot, if self.all { Selection::All } else { Selection::Own }),
        }
    }
}

/// The shop's snapshot only saves work, and stays as it is.
fn files_now(options: &BuildOptions) -> Result<Snapshot> {
    let base = Snapshot::open(&options.output).ok();
    let now = overlay::from_disk(options, base.as_ref(), &Unsaved::new(), &Progress::on_stderr())?;
    ensure!(
        options.walk.own.is_empty() || now.components()?.all.iter().any(|it| it.own),
        "`own` leaves no module or theme to check; its patterns are paths, such as app/code/Acme"
    );
    Ok(now)
}

fn write_baseline(findings: &[Finding], root: &Path) -> Result<ExitCode> {
    if let Some(gap) = findings.iter().find(|it| it.rule == INCOMPLETE_SHOP) {
        bail!("no baseline was written: {}", gap.message);
    }
    let (path, text) =
        (root.join(Baseline::FILE), serde_json::to_string_pretty(&Baseline::new(findings))?);
    files::replace(&path, |file| writeln!(file, "{text}"))?;
    print(format_args!("Accepted {} in {}.", counted(findings.len(), "finding"), path.display()))
}
