//! `magesnap check`: the findings of every stage, as a gate for a pull request.

mod sarif;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use itertools::Itertools;
use magesnap_analysis::{Analysis, Deadline};
use magesnap_check::{Finding, Selection, Severity, all_rules};
use magesnap_format::Snapshot;
use magesnap_format::records::finding::is_gap;
use magesnap_server::answer::counted;
use magesnap_server::root;
use magesnap_server::tools::wiring::validate_config::summary;
use serde_json::json;

use super::index::BuildFlags;
use super::print;
use magesnap_indexer::build::Progress;
use magesnap_indexer::overlay::{self, Unsaved};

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

    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Leave out the findings of these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', hide_possible_values = true,
          value_parser = PossibleValuesParser::new(all_rules().map(|rule| rule.id)))]
    skip: Vec<String>,

    /// Exit with 1 for warnings too
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    flags: BuildFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let mut all = match &self.snapshot {
            Some(dir) if self.root.is_none() && self.flags.php.is_none() => {
                self.judge(Snapshot::open(dir)?)?
            }
            _ => self.judge(self.overlay()?)?,
        };
        all.retain(|reported| !self.skip.contains(&reported.rule));
        let (shown, hidden): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| self.all || it.own || is_gap(it.severity, &it.rule));
        print(match if self.json { Format::Json } else { self.format } {
            Format::Text => text(&shown, hidden.len()),
            Format::Json => {
                json!({ "total": shown.len(), "results": shown, "hidden": hidden.len() })
                    .to_string()
            }
            Format::Sarif => {
                serde_json::to_string_pretty(&sarif::log(&shown, &root::seek(self.root)))?
            }
        })?;
        let mildest = if self.strict { Severity::Warning } else { Severity::Error };
        let fails = shown.iter().any(|reported| reported.severity <= mildest);
        Ok(if fails { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    /// The files as they are now. The shop's snapshot only saves work, and stays as it is.
    fn overlay(&self) -> Result<Snapshot> {
        let options = self.flags.clone().options(self.root.clone(), self.snapshot.clone());
        let base = Snapshot::open(&options.output).ok();
        overlay::from_disk(&options, base.as_ref(), &Unsaved::new(), &Progress::on_stderr())
    }

    fn judge(&self, snapshot: Snapshot) -> Result<Vec<Finding>> {
        let analysis = Analysis::new(snapshot);
        let selection = if self.all { Selection::All } else { Selection::Own };
        Ok(magesnap_check::findings(&analysis.shop(Deadline::never()), &selection)?)
    }
}

/// The form that compilers use, which editors and terminals make a link of.
fn text(shown: &[Finding], hidden: usize) -> String {
    let lines = shown.iter().map(|Finding { severity, place, rule, message, .. }| {
        format!("{place}: {severity}[{rule}]: {message}").replace(char::is_control, " ")
    });
    let closing = match hidden {
        0 => format!("{}.", summary(shown)),
        _ => format!(
            "{} in the shop's own code. Its dependencies have {}; --all lists them.",
            summary(shown),
            counted(hidden, "finding")
        ),
    };
    lines.chain([closing]).join("\n")
}
