//! The tool `rector_process`. Its name, its arguments and the first three fields of its answer are
//! those of the server mcp-rector-warm.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, slice};

use itertools::Itertools;
use magesnap_analysis::{Deadline, Error, Result};
use magesnap_refactor::rector::{Change, Fault, Outcome, Rector};
use magesnap_refactor::{Extent, begin, current, shop_path};
use magesnap_server::answer::{Answer, Page, Text};
use magesnap_server::mount::{Mount, Served, served};
use magesnap_server::tool::Tool;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::commands::rector::process;
use crate::commands::watch::read_options;

pub fn tool(run: impl Fn(Args) -> Result<Processed> + Send + Sync + 'static) -> Tool {
    let description = "Runs the shop's Rector, kept warm. A renamed parameter takes its di.xml \
                       along, and a file whose change would break wiring is held back.";
    Tool::editing("rector_process", description, run).without_prefix().json_by_default()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A file or folder in the shop.
    path: String,
    /// By default true, which only shows the changes.
    dry_run: Option<bool>,
}

#[derive(Serialize)]
pub struct Processed {
    exit_code: u8,
    /// A report in the form of Rector's own JSON, as one string.
    output: String,
    warm_boot: bool,
    #[serde(flatten)]
    files: Page<Changed>,
    /// The title of an interrupted write that was completed first.
    #[serde(skip_serializing_if = "Option::is_none")]
    completed: Option<String>,
    #[serde(skip)]
    diff: String,
    #[serde(skip)]
    faults: Vec<Fault>,
}

#[derive(Serialize)]
struct Changed {
    file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    held_back: Option<String>,
}

/// What answers the tool's calls, one at a time. Diffs beyond `budget` characters are left out.
pub fn runner(
    rector: Rector,
    mount: Arc<Mount>,
    root: PathBuf,
    budget: usize,
) -> impl Fn(Args) -> Result<Processed> {
    let rector = Mutex::new(rector);
    move |Args { path, dry_run }| {
        let mut rector = rector.lock().unwrap_or_else(PoisonError::into_inner);
        let (path, writes) = (Path::new(&path), dry_run == Some(false));
        let extent = if writes { Extent::Whole } else { Extent::Preview };
        let mut answer = || {
            let (options, completed) = (read_options(&root)?, begin(&root, writes)?);
            let served = served(slice::from_ref(&mount), None)?;
            let outcome = match !writes && has_as_saved(&served, &root, path) {
                true => process(&mut rector, &options, &served, path, extent)?,
                false => {
                    let now = current(&options, Some(&served.snapshot))?;
                    process(&mut rector, &options, &now, path, extent)?
                }
            };
            anyhow::Ok(Processed { completed, ..Processed::new(outcome, writes, budget) })
        };
        answer().map_err(|error| Error::invalid(format!("{error:#}")))
    }
}

/// A look at one file needs no walk of the shop, if the watch has taken that file in.
fn has_as_saved(served: &Served, root: &Path, path: &Path) -> bool {
    let (file, shop) = (root.join(path), served.shop(Deadline::never()));
    let path = shop_path(&shop, root, &file).ok().flatten();
    let known = path.and_then(|path| served.snapshot.file(&path).ok().flatten());
    served.snapshot.has_spans()
        && known.is_some_and(|known| fs::read(file).is_ok_and(|bytes| known.was(&bytes)))
}

impl Processed {
    fn new(outcome: Outcome, is_written: bool, mut budget: usize) -> Self {
        let exit_code = outcome.exit_code(is_written);
        let Outcome { changes, plan, faults, printed, warm_boot } = outcome;
        let (files, mut diffs) = (plan.files(), Vec::new());
        for file in &files {
            let diff = String::from_utf8_lossy(&plan.diff_of(file)).into_owned();
            let Some(rest) = budget.checked_sub(diff.len()).or(diffs.is_empty().then_some(0))
            else {
                break;
            };
            let change = changes.binary_search_by(|it| it.path.as_str().cmp(file));
            let rules = change.map_or(&[][..], |at| &changes[at].rules);
            diffs.push(json!({ "file": file, "diff": diff, "applied_rectors": rules }));
            budget = rest;
        }
        let held_back = changes.iter().filter_map(|Change { path, rules, held_back, .. }| {
            Some(json!({ "file": path, "reason": held_back.as_ref()?, "applied_rectors": rules }))
        });
        let mut report = json!({
            "totals": { "changed_files": files.len(), "errors": faults.len() },
            "file_diffs": diffs,
            "changed_files": files,
            "errors": faults,
            "held_back": held_back.collect_vec(),
        });
        if diffs.len() < files.len() {
            report["diffs_left_out"] = json!(files.len() - diffs.len());
        }
        if !printed.is_empty() {
            report["printed"] = json!(printed);
        }
        let changed =
            files.iter().map(|file| Changed { file: (*file).to_owned(), held_back: None });
        let held_back = changes.into_iter().filter(|it| it.held_back.is_some());
        let held_back = held_back.map(|it| Changed { file: it.path, held_back: it.held_back });
        Self {
            exit_code,
            output: report.to_string(),
            warm_boot,
            files: Page::whole(held_back.chain(changed).collect()),
            completed: None,
            diff: String::from_utf8_lossy(&plan.diff()).into_owned(),
            faults,
        }
    }
}

impl Answer for Processed {
    fn render(&self, out: &mut Text) {
        out.line(format_args!("exit_code: {}, warm_boot: {}", self.exit_code, self.warm_boot));
        self.completed.iter().for_each(|it| out.line(format_args!("Completed `{it}` first.")));
        for Fault { file, message, .. } in &self.faults {
            out.line(format_args!("Error in {file}: {message}"));
        }
        for Changed { file, held_back } in &self.files.results {
            held_back.iter().for_each(|why| out.line(format_args!("Held back {file}: {why}")));
        }
        self.diff.lines().for_each(|line| out.line(line));
    }
}
