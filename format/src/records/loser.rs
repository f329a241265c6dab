//! Declarations that take no effect, and files that Magento would refuse to read.

use minicbor::{Decode, Encode};
use serde::Serialize;

use super::file::Area;
use super::finding::Finding;
use super::place::Place;
use crate::{Result, Role, Snapshot};

/// The rule for a file that is not well-formed XML.
pub const INVALID_XML: &str = "invalid-xml";
/// The rule for a file that `Config\Dom` cannot merge into the files before it.
pub const UNMERGEABLE_XML: &str = "unmergeable-xml";
/// The rule for a `schema.graphqls` with a syntax error.
pub const INVALID_GRAPHQL: &str = "invalid-graphql";
/// The rule for a value that makes Magento's reader throw. The rest of its file is used.
pub const INVALID_VALUE: &str = "invalid-value";

/// Answers list these after what does take effect.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Encode, Decode, Serialize)]
pub struct Loser {
    /// What was declared, in a few words: a class, a name or a value.
    #[n(0)]
    pub what: String,
    /// Why it takes no effect: `overridden`, `disabled`, `module off`, or a fuller phrase.
    #[n(1)]
    pub reason: String,
    #[n(2)]
    #[serde(flatten)]
    pub place: Place,
}

impl Loser {
    pub const OVERRIDDEN: &str = "overridden";
    pub const DISABLED: &str = "disabled";
    pub const MODULE_OFF: &str = "module off";

    pub fn new(what: impl Into<String>, reason: impl Into<String>, place: Place) -> Self {
        Self { what: what.into(), reason: reason.into(), place }
    }
}

impl Snapshot {
    /// Why the stage of `role` left out files whose names end in one of `names`. An answer that
    /// rests on such files gives these first. With an `area`, other areas' files do not count.
    pub fn rejected_files(
        &self,
        role: Role,
        names: &[&str],
        area: Option<Area>,
    ) -> Result<Vec<Finding>> {
        let mut findings = self.findings_of(role)?;
        findings.retain(|finding| {
            let path = &finding.place.file;
            let own_area = path.rsplit('/').nth(1).and_then(Area::parse);
            [INVALID_XML, UNMERGEABLE_XML, INVALID_GRAPHQL, INVALID_VALUE]
                .contains(&finding.rule.as_str())
                && names.iter().any(|name| path.ends_with(name))
                && area.zip(own_area).is_none_or(|(asked, own)| asked == own)
        });
        Ok(findings)
    }
}
