//! `analyze_diff`: the symbols and wiring that a diff changes, what they reach, and the risk.

mod change;
mod edits;
mod php;
mod reach;
mod settings;
pub mod unified;
mod xml;

use std::cmp::Reverse;

use magesnap_format::FileRef;
use magesnap_format::records::finding::{Finding, Severity};
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::change::{Action, Change, Risk};
use self::edits::Edits;
use self::unified::FileDiff;
use crate::answer::{Answer, Page, Paging, Text, counted, json};
use crate::git::{self, Changes};
use crate::tool::{Call, Tool};
use magesnap_analysis::paths::tails;
use magesnap_analysis::{Error, Result, paths};

/// Finding what a method reaches takes many lookups, so a large diff gets it for the gravest.
const MOST_FOLLOWED: usize = 25;
const MOST_FILES: usize = 2000;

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
    if diffs.len() > MOST_FILES || text.len() > git::LARGEST_DIFF {
        return Err(Error::invalid(format!(
            "The diff is too large; give at most {MOST_FILES} files at a time."
        )));
    }
    let (mut changes, mut applied, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for diff in &diffs {
        shop.check_time()?;
        let file = file_of(shop, diff)?;
        let edits = Edits::of(diff, &file.map(FileRef::text).transpose()?.unwrap_or_default());
        if let Some(file) = file.filter(|file| !edits.fit && !file.masked) {
            notes.push(format!(
                "The snapshot has another version of {}, so symbols may be off.",
                file.path
            ));
        }
        applied.extend(file.filter(|_| edits.is_applied).map(|file| &file.file.path));
        changes.extend(changes_in(shop, diff, file, &edits)?);
    }
    changes.sort_by_key(|change| Reverse(change.action));
    let mut methods = changes.iter_mut().filter(|change| change.method.is_some());
    methods.by_ref().take(MOST_FOLLOWED).try_for_each(|change| reach::add(shop, change))?;
    let unfollowed = methods.count();
    notes.extend((unfollowed > 0).then(|| {
        format!("Not followed to their callers: {}.", counted(unfollowed, "more method"))
    }));

    let mut findings = if applied.is_empty() { Vec::new() } else { shop.snapshot.findings()? };
    findings.retain(|it| it.severity != Severity::Note && applied.contains(&&it.place.file));
    changes.sort_by_key(|change| (Reverse(change.risk), change.place.clone()));
    let has_error = findings.iter().any(|it| it.severity == Severity::Error);
    let risk = if has_error { Risk::High } else { changes.first().map_or(Risk::Low, |it| it.risk) };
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

/// The repository may hold the shop in a folder, so the path may be longer than the shop's own.
fn file_of<'a>(shop: &Call<'a>, diff: &FileDiff<'_>) -> Result<Option<FileRef<'a>>> {
    for path in diff.new_path.iter().chain(&diff.old_path) {
        let tails = tails(path);
        for tail in [path.as_str()].into_iter().chain(tails.filter(|it| it.contains('/')).take(8)) {
            if let Some(file) = shop.snapshot.file(tail)? {
                return Ok(Some(file));
            }
        }
    }
    Ok(None)
}

fn changes_in(
    shop: &Call<'_>,
    diff: &FileDiff<'_>,
    file: Option<FileRef<'_>>,
    edits: &Edits<'_>,
) -> Result<Vec<Change>> {
    let path = file.map_or(diff.path(), |file| &file.file.path);
    let is_test = file.map_or(path.contains("/Test/"), |file| file.class.development);
    let mut found = match path.rsplit('.').next() {
        _ if is_test => Vec::new(),
        _ if path.ends_with("app/etc/config.php") => settings::changes(shop, path, &edits.all)?,
        Some("php") => php::changes(path, file, &edits.all)?,
        Some("xml") => xml::changes(path, file, &edits.all)?,
        _ => Vec::new(),
    };
    let line = edits.all.first().map_or(1, |edit| edit.line);
    let whole = |name: &str, action| Change::new(name.to_owned(), action, Place::new(path, line));
    let noun = file.map_or("file", |file| file.class.kind.as_str());
    match (&diff.old_path, &diff.new_path) {
        (Some(old), Some(new)) if old != new && diff.hunks.is_empty() => {
            let mut moved = whole(&format!("{noun}, moved from {old}"), Action::Changed);
            moved.risk(Risk::Medium, "Magento finds classes and views by their paths");
            found.push(moved);
        }
        _ if !found.is_empty() => {}
        (None, _) => found.push(whole(noun, Action::Added)),
        (_, None) => found.push(whole(noun, Action::Removed)),
        _ if edits.all.is_empty() && !diff.hunks.is_empty() => {
            found.push(whole("comments", Action::Changed))
        }
        _ => found.push(whole(noun, Action::Changed)),
    }
    if let Some(change) = found.first_mut() {
        if paths::is_within(path, "vendor") && file.is_none_or(|file| !file.class.own) {
            change.risk(Risk::High, "Composer overwrites files in vendor/");
        }
        if path.contains("/Setup/Patch/") && diff.old_path.is_some() && !edits.all.is_empty() {
            change.risk(Risk::Medium, "a patch that has been applied does not run again");
        }
    }
    Ok(found)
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
        out.page(&self.page, |out, change| change.write(out));
    }
}
