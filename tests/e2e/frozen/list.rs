//! A list of promises, one a line, which only the changelog can take back.
//!
//! A line is kept by an equal one, or by one that goes on with more words. So a parameter may gain
//! the word `optional`, and a field that was only ever null may gain a type, but neither may lose it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use itertools::Itertools;

use super::{HOW_TO_FREEZE, may_freeze};

/// What this build offers.
#[derive(Default)]
pub struct Offer {
    lines: BTreeSet<String>,
    /// The arguments that no call may leave out, each after its command or tool.
    required: BTreeSet<(String, String)>,
}

impl Offer {
    pub fn add(&mut self, line: String) {
        self.lines.insert(line);
    }

    pub fn add_argument(&mut self, owner: &str, argument: &str, is_required: bool) {
        let line = format!("{owner} {argument}");
        if is_required {
            self.required.insert((owner.to_owned(), line.clone()));
            self.add(line);
        } else {
            self.add(format!("{line} optional"));
        }
    }

    /// Fails unless the build keeps each line of `list`, and offers nothing that it lacks.
    #[track_caller]
    pub fn hold_to(&self, list: &Path) {
        let name = list.display();
        let text = if list.exists() { fs::read_to_string(list).unwrap() } else { String::new() };
        let promised: BTreeSet<String> = text.lines().map(str::to_owned).collect();
        let broken = self.broken(&promised, include_str!("../../../CHANGELOG.md")).join("\n");
        assert!(
            broken.is_empty(),
            "This build breaks a promise of {name}. Programs rely on each line, so mend the build, \
             or quote the line in an upgrade step of CHANGELOG.md (see docs/compatibility.md).\n{broken}"
        );

        let new = self.beyond(&promised);
        if !new.is_empty() {
            assert!(
                may_freeze(),
                "This build offers what {name} lacks. If it is to stay for ever, add it with \
                 `{HOW_TO_FREEZE}`.\n{}",
                new.iter().join("\n")
            );
            fs::write(list, promised.iter().merge(new).join("\n") + "\n").unwrap();
        }
    }

    fn broken(&self, promised: &BTreeSet<String>, changelog: &str) -> Vec<String> {
        let gone = promised.iter().filter(|line| !keeps(&self.lines, line));
        let was_required =
            |line: &str| keeps(promised, line) && !promised.contains(&format!("{line} optional"));
        let demanded = self.required.iter();
        let demanded =
            demanded.filter(|(owner, line)| keeps(promised, owner) && !was_required(line));
        let is_explained = |line: &str| {
            let quoted = format!("| `{}`", line.trim_end_matches(" optional"));
            changelog.lines().any(|step| step.starts_with(&quoted))
        };
        gone.map(|line| ("gone", line))
            .chain(demanded.map(|(_, line)| ("newly required", line)))
            .filter(|(_, line)| !is_explained(line))
            .map(|(what, line)| format!("{what}: {line}"))
            .collect()
    }

    fn beyond(&self, promised: &BTreeSet<String>) -> Vec<&String> {
        let is_new = |line: &&String| !keeps(promised, line) && !continues(&self.lines, line);
        self.lines.iter().filter(is_new).collect()
    }
}

fn keeps(lines: &BTreeSet<String>, line: &str) -> bool {
    lines.contains(line) || continues(lines, line)
}

fn continues(lines: &BTreeSet<String>, line: &str) -> bool {
    let start = format!("{line} ");
    lines.range(start.clone()..).next().is_some_and(|next| next.starts_with(&start))
}

#[test]
fn a_list_tells_growth_from_breakage() {
    let promised = BTreeSet::from(["read path", "read start optional"].map(str::to_owned));
    let offer = |arguments: &[(&str, &str, bool)]| {
        let mut offer = Offer::default();
        for (tool, name, is_required) in arguments {
            offer.add_argument(tool, name, *is_required);
        }
        offer
    };

    let grown = offer(&[("read", "path", false), ("read", "start", false), ("grep", "text", true)]);
    assert_eq!(grown.broken(&promised, ""), [""; 0]);
    assert_eq!(grown.beyond(&promised), ["grep text", "read path optional"]);

    let changed = offer(&[("read", "paths", true), ("read", "start", true)]);
    let broken = [
        "gone: read path",
        "gone: read start optional",
        "newly required: read paths",
        "newly required: read start",
    ];
    assert_eq!(changed.broken(&promised, "`read path` is faster"), broken);
    let step = "| `read start` is required | Pass 1 |";
    assert_eq!(changed.broken(&promised, step), ["gone: read path", "newly required: read paths"]);
}
