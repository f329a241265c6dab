//! Which files are judged.

use foldhash::HashSet;
use magesnap_analysis::paths;
use magesnap_format::records::finding::Severity;

use crate::finding::Finding;

/// The files to judge.
#[derive(Debug, Clone, PartialEq)]
pub enum Selection {
    Own,
    All,
    /// These files, and those in these folders.
    Within(Vec<String>),
    /// The shop's own files, and these.
    OwnAnd(HashSet<String>),
}

impl Selection {
    pub fn holds(&self, path: &str, own: bool) -> bool {
        match self {
            Self::Own => own,
            Self::All => true,
            Self::Within(places) => places.iter().any(|place| paths::is_within(path, place)),
            Self::OwnAnd(files) => own || files.contains(path),
        }
    }

    pub(crate) fn holds_finding(&self, finding: &Finding) -> bool {
        self.holds(&finding.place.file, finding.own)
    }

    /// Of the other files' findings only errors are ever shown, so no text is read for the rest.
    pub(crate) fn may_show(&self, findings: &[Finding]) -> bool {
        findings.iter().any(|it| it.severity == Severity::Error || self.holds_finding(it))
    }
}
