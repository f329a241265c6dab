//! Tries patches on copies of the shop's files.

use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;
use magesnap_format::Snapshot;
use magesnap_format::records::place::Place;
use magesnap_lookup::paths::resolve;

use super::hunks::{self, Row, Side};
use crate::Result;
use crate::patch::unified::FileDiff;

/// A path in Magento's own repository has five folders above a module's.
const DEEPEST_LEVEL: usize = 6;

/// A patch's diffs, each with the path of its file in the shop.
pub struct Targets<'t> {
    /// How many folders were dropped from the paths, as `patch -p` does.
    pub level: usize,
    pub files: Vec<(String, FileDiff<'t>)>,
}

impl<'t> Targets<'t> {
    /// At that of `levels` which finds most files. If they find none, at any level that does.
    pub fn new(
        snapshot: &Snapshot,
        diffs: Vec<FileDiff<'t>>,
        folder: &str,
        levels: &[usize],
    ) -> Result<Self> {
        let mut tried = Vec::new();
        for level in levels.iter().copied().chain(0..=DEEPEST_LEVEL).unique() {
            let paths = diffs.iter().map(|diff| path_at(snapshot, diff, folder, level));
            if let Some(paths) = paths.collect::<Result<Option<Vec<_>>>>()? {
                let found = paths.iter().filter(|(_, is_there)| *is_there).count();
                tried.push(((found == 0, !levels.contains(&level), Reverse(found)), level, paths));
            }
        }
        let best = tried.into_iter().min_by_key(|(rank, ..)| *rank);
        let (level, paths) = best.map(|(_, level, paths)| (level, paths)).unwrap_or_default();
        Ok(Self { level, files: paths.into_iter().map(|(path, _)| path).zip(diffs).collect() })
    }
}

/// With whether the shop has the file. `diff -u` may have compared it with a copy such as `.orig`.
fn path_at(
    snapshot: &Snapshot,
    diff: &FileDiff<'_>,
    folder: &str,
    level: usize,
) -> Result<Option<(String, bool)>> {
    let Some(dropped) = level.checked_sub(diff.has_prefix.into()) else { return Ok(None) };
    let written = diff.new_path.iter().chain(&diff.old_path);
    let paths = written.filter_map(|it| resolve(folder, it.splitn(dropped + 1, '/').nth(dropped)?));
    let paths = paths.collect_vec();
    for path in &paths {
        if snapshot.file(path)?.is_some() {
            return Ok(Some((path.clone(), true)));
        }
    }
    Ok(paths.into_iter().next().map(|path| (path, false)))
}

/// The hunk at which a trial stopped.
pub struct Misfit {
    pub path: String,
    /// Among those of the file, from 1.
    pub number: usize,
    /// Whether the file has the hunk's other side.
    pub is_turned: bool,
}

/// The shop's files, as the patches that were tried so far have left them.
pub struct Trial<'a> {
    snapshot: &'a Snapshot,
    from: Side,
    files: HashMap<String, Vec<Row>>,
}

impl<'a> Trial<'a> {
    /// One that applies patches starts from [`Side::Before`], and one that reverts them from after.
    pub fn new(snapshot: &'a Snapshot, from: Side) -> Self {
        Self { snapshot, from, files: HashMap::default() }
    }

    /// The places that the patch changes. A patch that does not fit as a whole changes nothing.
    pub fn turn(
        &mut self,
        targets: &Targets<'_>,
        max_fuzz: usize,
    ) -> Result<std::result::Result<Vec<Place>, Misfit>> {
        let (mut turned, mut places) = (HashMap::default(), Vec::new());
        let mut files = targets.files.iter().collect_vec();
        if self.from == Side::After {
            files.reverse();
        }
        for (path, diff) in files {
            let mut rows = turned.remove(path).map_or_else(|| self.rows(path), Ok)?;
            for (number, hunk) in (1..).zip(&diff.hunks) {
                match hunks::locate(hunk, &rows).filter(|found| found.fuzz <= max_fuzz) {
                    Some(found) if found.side == self.from => places
                        .extend(found.turn(&mut rows).into_iter().map(|it| Place::new(path, it))),
                    other => {
                        let is_turned = other.is_some();
                        return Ok(Err(Misfit { path: path.clone(), number, is_turned }));
                    }
                }
            }
            turned.insert(path.clone(), rows);
        }
        self.files.extend(turned);
        places.sort();
        Ok(Ok(places))
    }

    fn rows(&self, path: &str) -> Result<Vec<Row>> {
        Ok(match (self.files.get(path), self.snapshot.file(path)?) {
            (Some(rows), _) => rows.clone(),
            (None, Some(file)) => hunks::rows(&file.text()?),
            (None, None) => Vec::new(),
        })
    }
}
