//! What search learns from use: the lines that a server logs, and the table that a build makes of
//! them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Result, Role, Snapshot, Table};

/// How often each file was read as a hit, by path. Only a build with feedback has this blob.
pub const READS: Table<BTreeMap<String, u32>> = Table::new(Role("feedback"), "reads");

impl Snapshot {
    pub fn feedback_reads(&self) -> Result<BTreeMap<String, u32>> {
        self.require(READS.role.0).map_or_else(|_| Ok(BTreeMap::new()), |()| self.only(&READS))
    }
}

/// Whatever the logger or a container runtime writes before this mark is ignored.
const MARK: &str = "feedback ";

/// It is logged as JSON, so that no path can break its line.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    /// The paths that a search showed.
    Hits(Vec<String>),
    Read(String),
}

impl Event {
    pub fn in_line(line: &str) -> Option<Self> {
        serde_json::from_str(line.split_once(MARK)?.1).ok()
    }
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{MARK}{}", serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
