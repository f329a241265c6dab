//! The symbols and wiring that a unified diff changes, what they reach, and the risk.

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

pub use self::change::{Action, Change, Risk};
use self::edits::Edits;
use self::unified::FileDiff;
use crate::paths::{self, tails};
use crate::words::counted;
use crate::{Result, Shop};

/// Finding what a method reaches takes many lookups, so a large diff gets it for the gravest.
const MAX_FOLLOWED: usize = 25;

pub struct Review {
    /// The riskiest first.
    pub changes: Vec<Change>,
    pub risk: Risk,
    /// Those of the changed files, if the snapshot has the changes.
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

pub fn review(shop: &Shop<'_>, diffs: &[FileDiff<'_>]) -> Result<Review> {
    let (mut changes, mut applied, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for diff in diffs {
        shop.check_time()?;
        let file = file_of(shop, diff)?;
        let edits = Edits::new(diff, &file.map(FileRef::text).transpose()?.unwrap_or_default());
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
    methods.by_ref().take(MAX_FOLLOWED).try_for_each(|change| reach::add(shop, change))?;
    let unfollowed = methods.count();
    notes.extend((unfollowed > 0).then(|| {
        format!("Not followed to their callers: {}.", counted(unfollowed, "more method"))
    }));

    let mut findings = if applied.is_empty() { Vec::new() } else { shop.snapshot.findings()? };
    findings.retain(|it| it.severity != Severity::Note && applied.contains(&&it.place.file));
    changes.sort_by_key(|change| (Reverse(change.risk), change.place.clone()));
    let has_error = findings.iter().any(|it| it.severity == Severity::Error);
    let risk = if has_error { Risk::High } else { changes.first().map_or(Risk::Low, |it| it.risk) };
    Ok(Review { changes, risk, findings, notes })
}

/// The repository may hold the shop in a folder, so the path may be longer than the shop's own.
fn file_of<'a>(shop: &Shop<'a>, diff: &FileDiff<'_>) -> Result<Option<FileRef<'a>>> {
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
    shop: &Shop<'_>,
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
