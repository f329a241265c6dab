//! What the link stages found wrong.

use super::Snapshot;
use crate::records::finding::{FINDINGS, Finding, finding_key};
use crate::{Result, Role};

impl Snapshot {
    /// Those of every stage, the most serious first.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        let mut rows = Vec::new();
        for entry in &self.manifest.linked {
            rows.extend(self.linked_as(&entry.blob.role)?.scan(&FINDINGS, "")?);
        }
        Ok(in_order(rows))
    }

    /// Those of one stage.
    pub fn findings_of(&self, role: Role) -> Result<Vec<Finding>> {
        Ok(in_order(self.linked(role)?.scan(&FINDINGS, "")?))
    }

    /// Those of one stage that have one of `rules`.
    pub fn findings_by(&self, role: Role, rules: &[&str]) -> Result<Vec<Finding>> {
        self.findings_under(role, rules.iter().map(|rule| (*rule, "")))
    }

    /// Those of one stage that have one of the rules, in a file whose path starts as given with it.
    pub fn findings_under<'a>(
        &self,
        role: Role,
        wanted: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<Vec<Finding>> {
        let tables = self.linked(role)?;
        let prefixes = Vec::from_iter(wanted.map(|(rule, path)| finding_key(rule, path)));
        // Format 1 has them all in one row.
        let mut unkeyed = tables.only(&FINDINGS)?;
        unkeyed.retain(|it| prefixes.iter().any(|prefix| it.key().starts_with(prefix)));
        let mut rows = vec![unkeyed];
        for prefix in &prefixes {
            rows.extend(tables.scan(&FINDINGS, prefix)?);
        }
        Ok(in_order(rows))
    }
}

fn in_order(rows: Vec<Vec<Finding>>) -> Vec<Finding> {
    let mut findings = Vec::from_iter(rows.into_iter().flatten());
    findings.sort();
    findings.dedup();
    findings
}
