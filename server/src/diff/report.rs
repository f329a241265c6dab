//! The changes as a reviewer reads them: by severity, with long runs of like changes folded.

use itertools::Itertools;
use serde::Serialize;

use super::subjects::modules::switches;
use super::{Action, Change, Kind, Severity};
use crate::answer::{Answer, Page, Text, abridged, bracketed, clip, counted};

const SHOWN_DETAILS: usize = 14;
const LONGEST_DETAIL: usize = 240;
/// More like changes than this are folded into one line.
const LONGEST_RUN: usize = 12;
/// The same, for those that follow from a whole module's coming or going.
const LONGEST_RUN_OF_A_MODULE: usize = 2;
const NAMED_IN_A_FOLD: usize = 4;

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub page: Page<Change>,
}

/// One change, or a folded run of like changes.
pub struct Entry<'a>(&'a [Change]);

impl Report {
    /// Such as `9 changes in effect: 1 high, 8 low.`
    pub fn summary(&self) -> String {
        let Page { total, results, .. } = &self.page;
        if *total == 0 {
            return "No change in effect.".to_owned();
        }
        let runs = results.chunk_by(|a, b| a.severity == b.severity);
        let counts = runs.map(|run| format!("{} {}", run.len(), run[0].severity.word())).join(", ");
        let shown = if results.len() < *total { "; on this page" } else { ":" };
        format!("{} in effect{shown} {counts}.", counted(*total, "change"))
    }

    /// The entries of each severity that has any.
    pub fn sections(&self) -> Vec<(Severity, Vec<Entry<'_>>)> {
        let likeness = |it: &Change| (it.kind, it.action, it.note, it.module.clone());
        let sections = self.page.results.chunk_by(|a, b| a.severity == b.severity).map(|section| {
            let runs = section.chunk_by(|a, b| likeness(a) == likeness(b));
            let parts = runs.flat_map(|run| {
                let is_folded = run.len() > self.longest_run_like(&run[0]);
                run.chunks(if is_folded { run.len() } else { 1 })
            });
            (section[0].severity, parts.map(Entry).collect())
        });
        sections.collect()
    }

    /// What is serious is never folded, unless it only follows from the loss of its module.
    fn longest_run_like(&self, change: &Change) -> usize {
        let is_switched = |module: &String| self.page.results.iter().any(|it| switches(it, module));
        if change.action == Action::Removed && change.module.as_ref().is_some_and(is_switched) {
            LONGEST_RUN_OF_A_MODULE
        } else if change.severity == Severity::High || change.kind == Kind::UpgradeRisk {
            usize::MAX
        } else {
            LONGEST_RUN
        }
    }
}

impl<'a> Entry<'a> {
    pub fn changes(&self) -> &'a [Change] {
        self.0
    }

    /// The change, unless the entry is folded.
    pub fn single(&self) -> Option<&'a Change> {
        self.0.iter().exactly_one().ok()
    }

    /// Such as `table removed` or `13 tables removed`. It holds no text of the shop.
    fn heading(&self) -> String {
        let Change { kind, action, .. } = &self.0[0];
        let noun = self
            .single()
            .map_or_else(|| counted(self.0.len(), kind.noun()), |_| kind.noun().into());
        if *kind == Kind::UpgradeRisk { noun } else { format!("{noun} {}", action.word()) }
    }

    /// The entry on one line, with each piece of the shop's text passed through `quote`.
    pub fn line(&self, quote: impl Fn(&str) -> String) -> String {
        let first = &self.0[0];
        let subjects = self.0.iter().map(|it| &it.subject).dedup();
        let mut line = self.heading();
        if let (None, Some(module)) = (self.single(), &first.module) {
            line += &format!(" in {}", quote(module));
        }
        line += &format!(": {}", abridged(subjects.map(|it| quote(it)), NAMED_IN_A_FOLD));
        if self.single().is_some() && !first.scopes.is_empty() {
            line += &format!(" in {}", first.scopes.iter().map(|it| quote(it)).join(", "));
        }
        line + &bracketed(first.note)
    }

    /// Bounded, and each on one line.
    pub fn details(&self) -> Vec<String> {
        let all = self.single().map_or(&[][..], |change| &change.details);
        let shown = all.iter().take(SHOWN_DETAILS);
        let shown = shown.map(|line| clip(line, LONGEST_DETAIL).replace(char::is_control, " "));
        let more = all.len().checked_sub(SHOWN_DETAILS).filter(|more| *more > 0);
        shown.chain(more.map(|more| format!("and {}", counted(more, "more line")))).collect()
    }
}

impl Answer for Report {
    fn render(&self, out: &mut Text) {
        out.line(self.summary());
        let sections = self.sections();
        for (severity, entries) in &sections {
            out.heading(format_args!("Severity {}:", severity.word()));
            out.nested(|out| entries.iter().for_each(|entry| write_entry(entry, out)));
        }
        if sections.iter().flat_map(|(_, entries)| entries).any(|entry| entry.single().is_none()) {
            out.line("The format json lists each change of a folded line.");
        }
        out.close_page(&self.page);
    }
}

fn write_entry(entry: &Entry<'_>, out: &mut Text) {
    let line = entry.line(str::to_owned);
    out.fact_or_line(line, entry.single().map(|change| &change.place));
    out.nested(|out| out.lines(entry.details()));
}
