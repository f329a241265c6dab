//! `stats`: what the snapshot holds, and what it could not take.

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::records::place::Place;
use rayon::prelude::*;
use serde::Serialize;

use crate::answer::{Answer, Page, Paging, Text, counted};
use crate::mount::is_stale;
use crate::tool::{Call, Tool};
use magesnap_analysis::graph::coverage::Coverage;
use magesnap_analysis::{Result, contents};

pub fn tool() -> Tool {
    Tool::serving(
        "stats",
        "The snapshot's id, model and counts, and the files that were skipped or did not parse.",
        run,
    )
}

#[derive(Serialize)]
struct Stats {
    id: String,
    format: u32,
    tool_version: String,
    magento_version: Option<String>,
    model: Option<String>,
    /// Whether `app/etc/config.php` was missing.
    module_order_assumed: bool,
    counts: BTreeMap<String, u64>,
    receivers: Coverage,
    /// Known only with `--root`.
    #[serde(skip_serializing_if = "Option::is_none")]
    changed_files: Option<usize>,
    #[serde(flatten)]
    problems: Page<Problem>,
}

#[derive(Serialize)]
struct Problem {
    kind: ProblemKind,
    #[serde(flatten)]
    place: Place,
    message: String,
}

#[derive(Serialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum ProblemKind {
    Skipped,
    Diagnostic,
}

fn run(shop: &Call<'_>, paging: Paging) -> Result<Stats> {
    let manifest = shop.snapshot.manifest();
    let files = shop.snapshot.files(Scope::All)?;
    let skipped =
        |file, message| Problem { kind: ProblemKind::Skipped, place: Place::new(file, 1), message };
    let unwalked = contents::skipped_under(shop, "")?.into_iter().filter(|entry| !entry.by_rule);
    let mut problems = unwalked.map(|entry| skipped(entry.path, entry.reason)).collect_vec();
    for file in &files {
        problems.extend(file.unread().map(|reason| skipped(file.path.clone(), reason.to_owned())));
        problems.extend(file.diagnostics.iter().map(|diagnostic| Problem {
            kind: ProblemKind::Diagnostic,
            place: file.place(diagnostic.line),
            message: diagnostic.message.clone(),
        }));
    }
    let changed =
        |root: &std::path::PathBuf| files.par_iter().filter(|file| is_stale(root, file)).count();
    Ok(Stats {
        id: manifest.id(),
        format: manifest.format,
        tool_version: manifest.tool_version.clone(),
        magento_version: manifest.magento_version.clone(),
        model: manifest.model.as_ref().map(|model| model.name.clone()),
        module_order_assumed: shop.snapshot.components()?.order_is_assumed,
        counts: manifest.counts.clone(),
        receivers: Coverage::new(shop)?,
        changed_files: shop.served.root.as_ref().map(changed),
        problems: paging.page(problems, 100),
    })
}

impl Answer for Stats {
    fn render(&self, out: &mut Text) {
        out.line(format_args!(
            "Snapshot {}, format {}, built by magesnap {}",
            self.id, self.format, self.tool_version
        ));
        out.line(format_args!(
            "Magento: {}",
            self.magento_version.as_deref().unwrap_or("version unknown")
        ));
        out.line(format_args!(
            "Model: {}",
            self.model.as_deref().unwrap_or("none, so search goes by words alone")
        ));
        if self.module_order_assumed {
            out.line("There is no app/etc/config.php: every module counts as enabled, in a computed order.");
        }
        let counts =
            self.counts.iter().map(|(name, count)| format!("{} {count}", name.replace('_', " ")));
        out.line(format_args!("Counts: {}", counts.format(", ")));
        write_coverage(self.receivers, out);
        match self.changed_files {
            Some(0) => out.line("Every indexed file is unchanged on disk."),
            Some(count) => out.line(format_args!(
                "Stale: {} changed or gone; run `magesnap index`.",
                counted(count, "file")
            )),
            None => {}
        }
        match self.problems.total {
            0 => out.line("No file was skipped for a fault, and all parsed."),
            total => out.line(format_args!(
                "{} with files; what did parse is indexed:",
                counted(total, "problem")
            )),
        }
        out.nested(|out| {
            out.page(&self.problems, |out, Problem { kind, place, message }| match kind {
                ProblemKind::Skipped => out.line(format_args!("skipped {}: {message}", place.file)),
                ProblemKind::Diagnostic => out.fact(message, place),
            });
        });
    }
}

fn write_coverage(Coverage { resolved, calls, sampled_files, files }: Coverage, out: &mut Text) {
    let percent = 100.0 * resolved as f64 / calls.max(1) as f64;
    let sample = (sampled_files < files).then(|| {
        format!(", in a fixed sample of {sampled_files} of the {files} PHP files outside tests")
    });
    out.line(format_args!(
        "Method calls with a resolved receiver: {percent:.0}% ({resolved} of {calls}{})",
        sample.unwrap_or_default()
    ));
}
