//! The shop's own customisations whose targets in other packages changed or vanished.

mod code;
mod overrides;

use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::place::Place;

use super::{Action, Change, Kind, Severity, Side, effects};
use crate::answer::counted;

const SHOWN_LINES: usize = 12;

pub fn find(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let mut risks = Risks { old, new, found: Vec::new() };
    risks.of_subclasses()?;
    risks.of_preferences()?;
    risks.of_plugins()?;
    risks.of_theme_overrides()?;
    risks.of_mixins()?;
    let key = |it: &Change| (it.subject.clone(), it.details.clone());
    Ok(risks.found.into_iter().unique_by(key).collect())
}

struct Risks<'a> {
    old: &'a Side<'a>,
    new: &'a Side<'a>,
    found: Vec<Change>,
}

/// Something of the shop's own that rests on another package.
struct Customisation {
    name: String,
    place: Place,
    /// Such as `overrides Vendor\Cart::add`.
    relation: String,
}

impl Risks<'_> {
    fn report(
        &mut self,
        own: &Customisation,
        severity: Severity,
        note: &'static str,
        lines: Vec<String>,
    ) {
        let change = Change::new(Kind::UpgradeRisk, Action::Changed, &own.name, own.place.clone());
        let details = std::iter::once(own.relation.clone()).chain(lines).collect();
        self.found.push(Change { details, ..change }.rated(severity, note));
    }

    fn report_gone(&mut self, own: &Customisation) {
        self.report(own, Severity::High, "its target is gone", Vec::new());
    }

    /// Reports the lines that differ, if the texts differ in more than white space.
    fn compare_text(&mut self, own: &Customisation, old: &str, new: &str) {
        let marks = |text| str::chars(text).filter(|c| !c.is_whitespace());
        if marks(old).eq(marks(new)) {
            return;
        }
        let [old, new] = [old, new].map(|text| {
            let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
            lines.map(str::to_owned).collect_vec()
        });
        let mut lines = Vec::new();
        for (gone, come) in effects::differences(&old, &new) {
            lines.extend(old[gone].iter().map(|line| format!("- {line}")));
            lines.extend(new[come].iter().map(|line| format!("+ {line}")));
        }
        if lines.len() > SHOWN_LINES {
            let more = counted(lines.split_off(SHOWN_LINES).len(), "more line");
            lines.push(format!("and {more}"));
        }
        self.report(own, Severity::Medium, "its target's code changed", lines);
    }
}
