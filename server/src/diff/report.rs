//! The changes as a reviewer reads them: by owner and severity, with long runs of like changes folded.

use itertools::Itertools;
use magesnap_analysis::diff::{Action, Change, Detail, Kind, Severity};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::words::{action_word, detail_line, note, noun, severity_word};
use crate::answer::{Answer, Page, Text, abridged, bracketed, clip, counted};

const MAX_DETAILS: usize = 14;
const MAX_DETAIL_CHARS: usize = 240;
/// More like changes than this are folded into one line.
const MAX_RUN: usize = 12;
/// The same, for those that follow from a whole module's coming or going.
const MAX_RUN_OF_A_MODULE: usize = 2;
const MAX_NAMED_IN_A_FOLD: usize = 4;
/// Of a longer list of the milder changes of dependencies, text gives only the counts.
const MAX_ENTRIES_OF_DEPENDENCIES: usize = 100;

pub struct Report {
    pub page: Page<Change>,
}

/// The changes of one severity that touch the shop's own code, or the others.
pub struct Section<'a> {
    pub severity: Severity,
    pub is_own: bool,
    pub entries: Vec<Entry<'a>>,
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
        let runs = results.iter().map(|change| change.severity).sorted().dedup_with_count();
        let counts = runs.map(|(count, it)| format!("{count} {}", severity_word(it))).join(", ");
        let shown = if results.len() < *total { "; on this page" } else { ":" };
        let own = match results.iter().filter(|change| change.touches_own_code).count() {
            0 => String::new(),
            own => format!("; {own} in own code"),
        };
        format!("{} in effect{shown} {counts}{own}.", counted(*total, "change"))
    }

    pub fn sections(&self) -> Vec<Section<'_>> {
        let likeness = |it: &Change| (it.kind, it.action, it.reason, it.module.clone());
        let group = |it: &Change| (it.touches_own_code, it.severity);
        let sections = self.page.results.chunk_by(|a, b| group(a) == group(b)).map(|section| {
            let runs = section.chunk_by(|a, b| likeness(a) == likeness(b));
            let parts = runs.flat_map(|run| {
                let is_folded = run.len() > self.longest_run_like(&run[0]);
                run.chunks(if is_folded { run.len() } else { 1 })
            });
            let (is_own, severity) = group(&section[0]);
            Section { severity, is_own, entries: parts.map(Entry).collect() }
        });
        sections.collect()
    }

    /// What is serious is never folded, unless it only follows from the loss of its module.
    fn longest_run_like(&self, change: &Change) -> usize {
        let is_switched = |module: &String| {
            self.page.results.iter().any(|it| it.switches_module() && it.subject == *module)
        };
        let may_follow = match change.action {
            Action::Removed => true,
            Action::Added => change.severity != Severity::High && change.kind != Kind::Finding,
            Action::Changed => false,
        };
        if may_follow && change.module.as_ref().is_some_and(is_switched) {
            MAX_RUN_OF_A_MODULE
        } else if change.severity == Severity::High || change.kind == Kind::UpgradeRisk {
            usize::MAX
        } else {
            MAX_RUN
        }
    }
}

impl Section<'_> {
    pub fn heading(&self) -> String {
        let owner = if self.is_own { ", in own code" } else { "" };
        format!("Severity {}{owner}", severity_word(self.severity))
    }

    /// How many changes it has of each kind, if it is too long to list and a kind would narrow it.
    fn tally(&self) -> Option<String> {
        let changes = self.entries.iter().flat_map(Entry::changes);
        let kinds = changes.map(|change| change.kind).dedup_with_count().collect_vec();
        let is_long = self.entries.len() > MAX_ENTRIES_OF_DEPENDENCIES && kinds.len() > 1;
        (is_long && !self.is_own && self.severity != Severity::High)
            .then(|| kinds.into_iter().map(|(count, kind)| counted(count, noun(kind))).join(", "))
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
        let noun = if self.single().is_some() {
            noun(*kind).into()
        } else {
            counted(self.0.len(), noun(*kind))
        };
        if *kind == Kind::UpgradeRisk { noun } else { format!("{noun} {}", action_word(*action)) }
    }

    /// The entry on one line, with each piece of the shop's text passed through `quote`.
    pub fn line(&self, quote: impl Fn(&str) -> String) -> String {
        let first = &self.0[0];
        let subjects = self.0.iter().map(|it| &it.subject).dedup();
        let mut line = self.heading();
        if let (None, Some(module)) = (self.single(), &first.module) {
            line += &format!(" in {}", quote(module));
        }
        line += &format!(": {}", abridged(subjects.map(|it| quote(it)), MAX_NAMED_IN_A_FOLD));
        if self.single().is_some() && !first.scopes.is_empty() {
            line += &format!(" in {}", first.scopes.iter().map(|it| quote(it)).join(", "));
        }
        line + &bracketed(first.reason.map(note))
    }

    /// The first few, each with its words on one bounded line.
    pub fn details(&self) -> impl Iterator<Item = (Detail, String)> {
        let all = self.single().map_or(&[][..], |change| &change.details);
        let more = (all.len() > MAX_DETAILS).then(|| Detail::MoreLines(all.len() - MAX_DETAILS));
        all.iter().take(MAX_DETAILS).cloned().chain(more).map(|detail| {
            let line = clip(&detail_line(&detail), MAX_DETAIL_CHARS).replace(char::is_control, " ");
            (detail, line)
        })
    }
}

impl Answer for Report {
    fn render(&self, out: &mut Text) {
        out.line(self.summary());
        let sections = self.sections();
        for section in &sections {
            out.heading(format_args!("{}:", section.heading()));
            out.nested(|out| match section.tally() {
                Some(tally) => {
                    out.line(format_args!("{tally}. A filter by kind or module lists them."))
                }
                None => section.entries.iter().for_each(|entry| write_entry(entry, out)),
            });
        }
        if sections.iter().flat_map(|it| &it.entries).any(|entry| entry.single().is_none()) {
            out.line("The format json lists each change of a folded line.");
        }
        out.close_page(&self.page);
    }
}

fn write_entry(entry: &Entry<'_>, out: &mut Text) {
    let line = entry.line(str::to_owned);
    out.fact_or_line(line, entry.single().map(|change| &change.place));
    out.nested(|out| out.lines(entry.details().map(|(_, line)| line)));
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let results = self.page.results.iter().map(|change| {
            json!({
                "kind": change.kind,
                "severity": change.severity,
                "subject": change.subject,
                "change": change.action,
                "note": change.reason.map(note),
                "details": change.details.iter().map(detail_line).collect_vec(),
                "scopes": change.scopes,
                "module": change.module,
                "own": change.touches_own_code,
                "file": change.place.file,
                "line": change.place.line,
            })
        });
        json!({ "total": self.page.total, "results": results.collect_vec() }).serialize(serializer)
    }
}
