//! `analyze_diff`: the symbols and wiring that a diff changes, what they reach, and the risk.

use magesnap_analysis::patch::{self, Action, Change, Review, Risk, unified};
use magesnap_analysis::{Error, Result};
use magesnap_format::records::finding::Finding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Text, counted, json};
use crate::git::{self, Changes};
use crate::tool::{Call, Tool};

const MAX_FILES: usize = 2000;

pub fn tool() -> Tool {
    let description = "Symbols and wiring changed by a commit, the staged files or a given unified diff: what they reach, and the risk.";
    Tool::serving("analyze_diff", description, run)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// A commit, or a range such as `main...HEAD`. It needs a server with `--root`.
    commit_hash: Option<String>,
    /// Without a commit or a diff: the staged changes (the default), or else the unstaged ones.
    staged: Option<bool>,
    /// A unified diff, with paths from the shop's root. Git is not run then.
    #[schemars(length(max = 4_000_000))]
    diff: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Analysis {
    /// The riskiest first.
    #[serde(flatten)]
    page: Page<Change>,
    risk: Risk,
    files: usize,
    /// What `magesnap check` says of the changed files, if the snapshot has the changes.
    #[serde(with = "json")]
    findings: Vec<Finding>,
    notes: Vec<String>,
}

fn run(shop: &Call<'_>, args: Args) -> Result<Analysis> {
    let text = diff_text(shop, &args)?;
    let diffs = unified::read(&text);
    if diffs.is_empty() && args.diff.is_some() {
        return Err(Error::invalid(
            "`diff` must be a unified diff, with `--- a/path` and `+++ b/path` lines.",
        ));
    }
    if diffs.len() > MAX_FILES || text.len() > git::LARGEST_DIFF {
        return Err(Error::invalid(format!(
            "The diff is too large; give at most {MAX_FILES} files at a time."
        )));
    }
    let Review { changes, risk, findings, notes } = patch::review(shop, &diffs)?;
    Ok(Analysis { page: args.paging.page(changes, 60), risk, files: diffs.len(), findings, notes })
}

fn diff_text(shop: &Call<'_>, args: &Args) -> Result<String> {
    let changes = match (&args.diff, &args.commit_hash) {
        (Some(_), Some(_)) => {
            return Err(Error::invalid("Give `diff` or `commitHash`, not both."));
        }
        (Some(diff), None) => return Ok(diff.clone()),
        (None, Some(revision)) => Changes::Revision(revision.trim()),
        (None, None) if args.staged == Some(false) => Changes::Unstaged,
        (None, None) => Changes::Staged,
    };
    let no_root =
        "This server has no checkout to ask (--root). Pass the output of `git diff` as `diff`.";
    git::diff(shop.served.root.as_deref().ok_or_else(|| Error::invalid(no_root))?, &changes)
}

impl Answer for Analysis {
    fn render(&self, out: &mut Text) {
        if self.files == 0 {
            return out.line("Git shows no changes there. staged=false takes the unstaged ones.");
        }
        let (changes, files) = (counted(self.page.total, "change"), counted(self.files, "file"));
        out.line(format_args!("Risk: {}. {changes} in {files}.", self.risk.as_str()));
        out.some(&self.findings, 5, |out, it| {
            out.fact(format_args!("{}: {}", it.severity, it.message), &it.place)
        });
        out.some(&self.notes, 5, |out, note| out.line(note));
        out.page(&self.page, |out, change| write(change, out));
    }
}

fn write(change: &Change, out: &mut Text) {
    let action = match change.action {
        Action::Added => "added",
        Action::Changed => "changed",
        Action::Signature => "new signature of",
        Action::Removed => "removed",
    };
    out.fact(format_args!("[{}] {action} {}", change.risk.as_str(), change.name), &change.place);
    out.nested(|out| {
        if !change.reasons.is_empty() {
            out.line(format_args!("risk: {}", change.reasons.join("; ")));
        }
        change.reaches.iter().for_each(|line| out.line(line));
    });
}
