//! A rule, and where it puts what it finds.

use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::finding::{self as linked, Severity};
use magesnap_format::records::place::Place;

use crate::file::JudgedFile;
use crate::finding::Finding;

/// The manual, `--explain` and the rule's test all come from this.
pub struct Rule {
    /// Stable, since reports, baselines and comments name it.
    pub id: &'static str,
    /// The worst that it reports. A finding is milder where Magento would not reach the fault.
    pub severity: Severity,
    /// One line, without a full stop.
    pub meaning: &'static str,
    /// What Magento does about the fault, and how to mend it.
    pub explanation: &'static str,
    /// Files to add to a shop, each opened by a line `--- PATH`, where `Vendor_Module/` stands for
    /// a module's folder. `«a¦b»` is `a` in the faulty shop and `b` in the sound one. The first
    /// example is shown to users, and all are tested.
    pub examples: &'static [&'static str],
    pub(crate) judge: Judge,
}

/// The paths and texts of an example's files. A `---` above a `+++` is a line of a diff.
pub fn example_files(example: &str) -> Vec<(String, String)> {
    let mut files: Vec<(String, String)> = Vec::new();
    for part in format!("\n{example}").split("\n--- ").skip(1) {
        let (path, text) = part.split_once('\n').unwrap_or((part, ""));
        match files.last_mut().filter(|_| text.starts_with("+++ ")) {
            Some((_, diff)) if diff.is_empty() => *diff = format!("--- {part}"),
            Some((_, diff)) => *diff += &format!("\n--- {part}"),
            None => files.push((path.to_owned(), text.to_owned())),
        }
    }
    files
}

pub(crate) enum Judge {
    /// The indexer meets the fault as it merges, and stores the finding.
    Indexer,
    /// It stands for other rules' findings that have one cause.
    Folding,
    /// Asked of each selected file that is outside tests and in no module that is off.
    File(fn(&Shop<'_>, &JudgedFile<'_>, &mut Report) -> Result<()>),
    /// Asked once, with those files. What it reports of other files is passed over.
    Shop(fn(&Shop<'_>, &[FileRef<'_>], &mut Report) -> Result<()>),
}

/// The findings of one rule.
pub(crate) struct Report {
    rule: &'static str,
    pub(crate) findings: Vec<Finding>,
}

impl Report {
    pub(crate) fn new(rule: &Rule) -> Self {
        Self { rule: rule.id, findings: Vec::new() }
    }

    /// Magento fails, at once or when it gets there.
    pub(crate) fn error(&mut self, place: Place, message: impl Into<String>) -> &mut Finding {
        self.add(Severity::Error, place, message)
    }

    /// Magento carries on, or it is not certain that it fails.
    pub(crate) fn warning(&mut self, place: Place, message: impl Into<String>) -> &mut Finding {
        self.add(Severity::Warning, place, message)
    }

    pub(crate) fn add(
        &mut self,
        severity: Severity,
        place: Place,
        message: impl Into<String>,
    ) -> &mut Finding {
        let finding = linked::Finding::error(self.rule, place, message);
        self.findings.push_mut(Finding { severity, ..finding.into() })
    }
}
