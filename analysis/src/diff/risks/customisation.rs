//! Something of the shop's own that rests on another package.

use itertools::Itertools;
use magesnap_format::records::place::Place;

use crate::diff::change::{Action, Change, Detail, Kind, Reason};
use crate::diff::effects;
use crate::diff::side::Side;

const MAX_LINES: usize = 12;

pub struct Customisation {
    pub name: String,
    pub place: Place,
    /// A [`Detail::Target`].
    pub target: Detail,
}

impl Customisation {
    pub fn risk(&self, new: &Side<'_>, reason: Reason, details: Vec<Detail>) -> Change {
        let details = [vec![self.target.clone()], details].concat();
        let change =
            new.change(Kind::UpgradeRisk, Action::Changed, &self.name, &self.place, details);
        Change { touches_own_code: true, ..change.because(reason) }
    }

    pub fn target_gone(&self, new: &Side<'_>) -> Change {
        self.risk(new, Reason::TargetGone, Vec::new())
    }

    /// The lines of its target that differ, if the texts differ in more than white space.
    pub fn code_change(&self, new: &Side<'_>, before: &str, after: &str) -> Option<Change> {
        if is_same_code(before, after) {
            return None;
        }
        let [before, after] = [before, after].map(|text| {
            let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
            lines.map(str::to_owned).collect_vec()
        });
        let mut lines = Vec::new();
        for (gone, come) in effects::differences(&before, &after) {
            lines.extend(before[gone].iter().cloned().map(Detail::Removed));
            lines.extend(after[come].iter().cloned().map(Detail::Added));
        }
        if lines.len() > MAX_LINES {
            let more = lines.split_off(MAX_LINES).len();
            lines.push(Detail::MoreLines(more));
        }
        Some(self.risk(new, Reason::CodeChanged, lines))
    }
}

pub fn is_same_code(before: &str, after: &str) -> bool {
    let marks = |text| str::chars(text).filter(|c| !c.is_whitespace());
    marks(before).eq(marks(after))
}
