//! Has a language model put `di.xml` files into plain words, by which search can then find them.
//!
//! A build only reads the file that this writes, so it stays offline and reproducible.

mod api;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fmt, thread};

use anyhow::Result;
use itertools::Itertools;
use magesnap_format::records::file::FileKind;
use magesnap_server::answer::counted;
use serde::Serialize;

use self::api::Failure;
pub use self::api::{Api, DescribeOptions};
use magesnap_indexer::build::Content;
pub use magesnap_indexer::descriptions::{Descriptions, FILE};
use magesnap_indexer::walk::{self, SourceFile, WalkOptions};

const WORKERS: usize = 4;
/// When this many files fail one after another, the cause is not in the files.
const FAILURES_IN_A_ROW: usize = 5;

pub struct Plan {
    /// The shop's own come first, and no two have the same content.
    pub files: Vec<Subject>,
    root: PathBuf,
    descriptions: Descriptions,
}

pub struct Subject {
    pub path: String,
    own: bool,
    pub text: String,
    hash: blake3::Hash,
}

#[derive(Debug, Default, Serialize)]
pub struct Tally {
    pub described: usize,
    /// Each a path and the reason.
    pub passed_over: Vec<String>,
    /// What ended the run early.
    pub fault: Option<String>,
}

struct Run {
    descriptions: Descriptions,
    tally: Tally,
    failures_in_a_row: usize,
}

impl Plan {
    /// Every `di.xml` that a snapshot of the shop would hold, but for those of tests.
    pub fn new(root: &Path, options: &WalkOptions) -> Result<Self> {
        let is_di = |file: &SourceFile| {
            file.class.kind == FileKind::Config
                && !file.class.development
                && file.path.ends_with("/di.xml")
        };
        let subject = |file: SourceFile| {
            let Content { text, hash, skipped, .. } =
                Content::read(walk::Root::saved(root), &file.path);
            let (path, own) = (file.path, file.class.own);
            skipped.is_none().then(|| Subject { path, own, text, hash: hash.into() })
        };
        let files = walk::walk(root, options)?.files.into_iter().filter(is_di).filter_map(subject);
        let files = files.sorted_by_key(|file| !file.own).unique_by(|file| file.hash).collect();
        Ok(Self { files, root: root.to_owned(), descriptions: Descriptions::read(root)? })
    }

    /// Packages may be licensed on terms that forbid passing them on.
    pub fn without_packages(mut self) -> Self {
        self.files.retain(|file| file.own);
        self
    }

    pub fn without_described(mut self) -> Self {
        self.files.retain(|file| self.descriptions.get(file.hash.as_bytes()).is_none());
        self
    }

    /// Sends the files, and calls `advance` after each. Every description is saved as it arrives.
    pub fn run(self, api: &Api, advance: &(dyn Fn() + Sync)) -> Tally {
        let Self { files, root, descriptions } = self;
        let run = Run { descriptions, tally: Tally::default(), failures_in_a_row: 0 };
        let shared = Mutex::new((files.iter(), run));
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || {
            let (queue, run) = &mut *lock();
            queue.next().filter(|_| run.tally.fault.is_none())
        };
        let send = |file: &Subject| {
            let outcome = api.describe(&file.path, &file.text);
            lock().1.record(&root, file, outcome);
            advance();
        };
        // The first goes alone, so that a wrong key or model costs one request.
        next().into_iter().for_each(send);
        thread::scope(|scope| {
            for _ in 0..WORKERS {
                scope.spawn(|| std::iter::from_fn(next).for_each(send));
            }
        });
        let mut tally = std::mem::take(&mut lock().1.tally);
        tally.passed_over.sort();
        tally
    }
}

impl Run {
    fn record(&mut self, root: &Path, file: &Subject, outcome: Result<String, Failure>) {
        let fault = match outcome {
            Ok(text) => {
                self.failures_in_a_row = 0;
                self.descriptions.set(file.hash, &file.path, text);
                let saved = self.descriptions.write(root);
                self.tally.described += usize::from(saved.is_ok());
                saved.err().map(|error| format!("{error:#}"))
            }
            Err(Failure::OfFile(cause)) => {
                self.failures_in_a_row += 1;
                self.tally.passed_over.push(format!("{}: {cause}", file.path));
                (self.failures_in_a_row >= FAILURES_IN_A_ROW).then_some(cause)
            }
            Err(Failure::OfRun(cause)) => Some(cause),
        };
        self.tally.fault = self.tally.fault.take().or(fault);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Described {}.", counted(self.described, "file"))?;
        if self.described > 0 {
            write!(f, " Commit {FILE}; the next build takes it in.")?;
        }
        Ok(())
    }
}
