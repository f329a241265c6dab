//! The three things that can be checked: a shop, a change to it, and an extension in it.

use std::path::Path;

use anyhow::Result;
use magesnap_analysis::{Analysis, Deadline, paths};
use magesnap_check::{Baseline, Finding, ReportedEdit, Selection, findings, newly_failing};
use magesnap_format::Snapshot;
use magesnap_format::records::finding::is_gap;
use magesnap_indexer::build::BuildOptions;
use magesnap_indexer::overlay::{self, Installed};
use magesnap_server::git;

use crate::commands::diff::Unpacked;

pub struct Judged {
    pub shown: Vec<Finding>,
    /// Those of dependencies, which were not asked for.
    pub hidden: Vec<Finding>,
    /// How many the baseline took out.
    pub accepted: usize,
    /// The commit whose findings are not shown.
    pub since: Option<String>,
    analysis: Analysis,
    /// What an extension's paths lack of those in the snapshot.
    prefix: String,
    /// The snapshot reads from it.
    _unpacked: Option<Unpacked>,
}

impl Judged {
    fn new(analysis: Analysis, shown: Vec<Finding>) -> Self {
        let (hidden, accepted, since, prefix, _unpacked) = Default::default();
        Self { shown, hidden, accepted, since, analysis, prefix, _unpacked }
    }

    pub fn whole(snapshot: Snapshot, selection: Selection) -> Result<Self> {
        let analysis = Analysis::new(snapshot);
        let all = findings(&analysis.shop(Deadline::never()), &selection)?;
        let (shown, hidden) = all.into_iter().partition(|it| {
            selection.holds(&it.place.file, it.own) || is_gap(it.severity, &it.rule)
        });
        Ok(Self { hidden, ..Self::new(analysis, shown) })
    }

    pub fn since(options: &BuildOptions, now: Snapshot, revision: &str) -> Result<Self> {
        let then = overlay::from_snapshot(options, &now, &git::files_at(&options.root, revision)?)?;
        let (then, now) = (Analysis::new(then), Analysis::new(now));
        let shown = newly_failing(&then.shop(Deadline::never()), &now.shop(Deadline::never()))?;
        Ok(Self { since: Some(revision.to_owned()), ..Self::new(now, shown) })
    }

    /// All findings of the extension, and those that it causes in the rest of the shop.
    pub fn against(options: &BuildOptions, shop: &Path) -> Result<Self> {
        let unpacked = Unpacked::open(shop)?;
        let without = Analysis::new(Snapshot::open(&unpacked.dir)?);
        let Installed { snapshot, folder, mut components } =
            overlay::with_extension(options, &without.snapshot)?;
        let prefix = if folder.is_empty() { folder } else { folder + "/" };
        components.push(format!("{prefix}composer.json"));
        let is_inside =
            |it: &Finding| components.iter().any(|at| paths::is_within(&it.place.file, at));

        let with = Analysis::new(snapshot);
        let (old, new) = (without.shop(Deadline::never()), with.shop(Deadline::never()));
        let mut shown = findings(&new, &Selection::Within(components.clone()))?;
        shown.retain(is_inside);
        let caused = newly_failing(&old, &new)?.into_iter().filter(|it| !is_inside(it));
        let caused = caused.filter(|it| shown.iter().all(|known| known.message != it.message));
        shown.extend(Vec::from_iter(caused));
        shown.iter_mut().for_each(|finding| strip_prefix(finding, &prefix));
        Ok(Self { prefix, _unpacked: Some(unpacked), ..Self::new(with, shown) })
    }

    pub fn leave_out(&mut self, rules: &[String], baseline: &Baseline) {
        self.shown.retain(|finding| !rules.contains(&finding.rule));
        self.hidden.retain(|finding| !rules.contains(&finding.rule));
        self.accepted = baseline.subtract_from(&mut self.shown);
    }

    /// Of a format 1 snapshot, only the stored findings are known.
    pub fn has_run_rules(&self) -> bool {
        self.analysis.snapshot.has_spans()
    }

    /// The text of a finding's file.
    pub fn text(&self, path: &str) -> Result<String> {
        let snapshot = &self.analysis.snapshot;
        let file = snapshot.file(&format!("{}{path}", self.prefix))?.or(snapshot.file(path)?);
        Ok(file.map(|file| file.text()).transpose()?.unwrap_or_default())
    }
}

fn strip_prefix(finding: &mut Finding, prefix: &str) {
    let places = finding.consequences.iter_mut().chain([&mut finding.place]);
    let edits = finding.fix.iter_mut().flat_map(|fix| &mut fix.reported);
    let edited = edits.flat_map(|edit| match edit {
        ReportedEdit::Replace { file, .. } | ReportedEdit::Create { file, .. } => vec![file],
        ReportedEdit::Move { file, to } => vec![file, to],
    });
    for path in places.map(|place| &mut place.file).chain(edited) {
        if let Some(rest) = path.strip_prefix(prefix) {
            *path = rest.to_owned();
        }
    }
}
