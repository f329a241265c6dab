//! Learns from a server's log which of a search's hits were read next.

use std::collections::{BTreeMap, VecDeque};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use magesnap_format::manifest::LinkedEntry;
use magesnap_format::search::feedback::{Event, READS};
use magesnap_format::{Snapshot, Store};

use crate::cache::Destination;
use crate::link::Linked;

/// An agent may search a few times before it reads, and several may share a server.
const RECENT_SEARCHES: usize = 4;

#[derive(Default)]
pub struct Feedback {
    /// The hits that are not yet read, the latest search first.
    recent: VecDeque<Vec<String>>,
    reads: BTreeMap<String, u32>,
}

impl Feedback {
    pub fn read(log: &Path) -> Result<Self> {
        let name = log.display();
        let feedback = File::open(log).and_then(|file| Self::parse(BufReader::new(file)));
        let feedback = feedback.with_context(|| format!("cannot read the feedback log {name}"))?;
        ensure!(
            !feedback.recent.is_empty(),
            "{name} records no search; keep the stderr of a server that runs with `--log-level info`"
        );
        Ok(feedback)
    }

    /// Files that the shop no longer has are left out.
    pub fn store(self, draft: &Snapshot, store: &Store) -> Result<LinkedEntry> {
        let mut reads = BTreeMap::new();
        for (path, count) in self.reads {
            reads.extend(draft.file(&path)?.map(|_| (path, count)));
        }
        let mut linked = Linked::default();
        linked.tables.put_only(&READS, &reads);
        linked.count("files_with_feedback", reads.len());
        Ok(linked.store(READS.role, Destination::Disk(store))?)
    }

    fn parse(log: impl BufRead) -> io::Result<Self> {
        let mut feedback = Self::default();
        for line in log.split(b'\n') {
            match Event::in_line(&String::from_utf8_lossy(&line?)) {
                Some(Event::Hits(paths)) => {
                    feedback.recent.truncate(RECENT_SEARCHES - 1);
                    feedback.recent.push_front(paths);
                }
                Some(Event::Read(path)) => feedback.count(path),
                None => {}
            }
        }
        Ok(feedback)
    }

    /// A hit counts once, in however many parts it is read.
    fn count(&mut self, path: String) {
        if self.recent.iter().any(|hits| hits.contains(&path)) {
            self.recent.iter_mut().for_each(|hits| hits.retain(|hit| *hit != path));
            *self.reads.entry(path).or_default() += 1;
        }
    }
}
