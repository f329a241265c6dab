//! The one writer. A change is whole, absent, or completed by the next run.
//!
//! All that may fail for want of room or rights comes first: each new content becomes a draft
//! beside its file. A line in the journal then commits the change, and what is left are renames.

mod journal;
mod steps;

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use self::journal::{Change, Journal};
use self::steps::Steps;
use crate::{Cause, Error, Plan, Result};

/// `title` names the change to the run that may have to complete it.
pub fn write(root: &Path, title: &str, plan: &Plan) -> Result<()> {
    write_in_steps(root, title, plan, &mut || Ok(()))
}

/// The same, where `step` comes before each change to the disk and may fail in its place.
pub fn write_in_steps(
    root: &Path,
    title: &str,
    plan: &Plan,
    step: &mut dyn FnMut() -> io::Result<()>,
) -> Result<()> {
    finish_interrupted(root)?;
    let contents = contents(root, plan)?;
    let hash = |path: &str| blake3::hash(&plan.rewrites[path].before).to_string();
    let change = Change {
        title: title.to_owned(),
        rewrites: contents.iter().map(|(path, _)| ((*path).to_owned(), hash(path))).collect(),
        moves: plan.moves.clone().into_iter().rev().collect(),
    };
    let mut steps = Steps { root, change: &change, step };
    steps.ensure_unchanged()?;
    let mut journal = steps.take(root, || Journal::create(root))?;
    let drafted = steps.take(root, || journal.record(&change)).and_then(|()| {
        steps.draft(contents.iter().map(|(_, content)| *content))?;
        steps.ensure_unchanged()?;
        steps.take(root, || journal.commit())
    });
    if let Err(error) = drafted {
        // Should the commit have reached the disk, it must not outlast its drafts.
        journal.revoke(&change).map_err(Error::at(root))?;
        steps.discard();
        journal.remove().ok();
        return Err(error);
    }
    let finished = steps.finish().and_then(|()| steps.take(root, || journal.remove()));
    finished.map_err(|error| Error::Interrupted(error.into()))
}

/// What comes before a plan is made. A run that writes completes an interrupted change, and gives
/// its title. Any other refuses a shop in which a change is half made.
pub fn begin(root: &Path, writes: bool) -> Result<Option<String>> {
    if writes { finish_interrupted(root) } else { ensure_whole(root).map(|()| None) }
}

/// Completes a write that was committed, and gives its title. One that was not is cleared away.
fn finish_interrupted(root: &Path) -> Result<Option<String>> {
    let Some((journal, left)) = Journal::open(root)? else { return Ok(None) };
    let mut steps = Steps { root, change: &left.change, step: &mut || Ok(()) };
    if left.is_committed {
        steps.finish()?;
    } else {
        steps.discard();
    }
    journal.remove().map_err(Error::at(root))?;
    Ok(left.is_committed.then_some(left.change.title))
}

fn ensure_whole(root: &Path) -> Result<()> {
    match Journal::open(root)?.filter(|(_, left)| left.is_committed) {
        Some((_, left)) => Cause::Files.refuse(format!(
            "`{}` was interrupted; a run that writes completes it",
            left.change.title
        )),
        None => Ok(()),
    }
}

/// The new content of each real file, by one of the paths that lead to it.
fn contents<'p>(root: &Path, plan: &'p Plan) -> Result<Vec<(&'p str, &'p [u8])>> {
    let (packages, mut files) = (root.join("vendor").canonicalize(), BTreeMap::new());
    for (path, rewrite) in &plan.rewrites {
        let Ok(real) = fs::canonicalize(root.join(path)) else {
            return Cause::Files.refuse(format!("{path} is gone; nothing was written"));
        };
        if packages.as_ref().is_ok_and(|it| real.starts_with(it)) && !path.starts_with("vendor/") {
            return Cause::Dependency.refuse(format!("{path} is a link into vendor/"));
        }
        let (first, content) = *files.entry(real).or_insert((path.as_str(), &rewrite.after[..]));
        if content != rewrite.after {
            let message = format!("{first} and {path} are one file, but need different edits");
            return Cause::Entangled.refuse(message);
        }
    }
    Ok(files.into_values().collect())
}
