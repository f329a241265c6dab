//! What speaks for and against a file, and how much each thing counts.
//!
//! `docs/search.md` tells how the weights were fitted, and what each signal is worth.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::records::file::FileKind;

use super::intent::Intent;
use super::matches::{Candidate, Match};
use super::query::Query;
use super::unmatched::UnmatchedWords;
use magesnap_analysis::{Result, Shop};

/// A file that was read this often has all that feedback can give.
const MAX_READS: u32 = 3;

#[derive(Debug, Clone, Copy, Default)]
pub struct Signals {
    words: f32,
    /// The share of the query's terms that the file holds at all.
    coverage: f32,
    phrases: f32,
    named: f32,
    meaning: f32,
    /// See [`Intent`] for these four.
    intent: f32,
    declaration_in_bug_report: f32,
    unasked_admin: f32,
    minor_kind: f32,
    /// See [`UnmatchedWords`] for these two.
    unmatched_in_name: f32,
    unmatched_in_module: f32,
    /// Grows with the number of files that it uses. Those that tie much together decide much.
    uses: f32,
    /// Grows with its length.
    size: f32,
    /// One for an interface, an `@api` class or a block, which speak of much that is done elsewhere.
    facade: f32,
    /// Grows with how often it was read as a hit, up to one.
    feedback: f32,
    /// See [`super::neighbours`] for these two.
    support: f32,
    same_folder: f32,
}

impl Signals {
    /// Those that are cheap enough to have for every file that holds a term.
    pub fn cheap(query: &Query, found: &Match, uses: usize) -> Self {
        Self {
            words: found.words,
            coverage: query.weight_of(found.terms),
            phrases: found.phrases,
            named: found.named,
            facade: f32::from(found.is_contract),
            uses: (1.0 + uses as f32).ln(),
            ..Self::default()
        }
    }

    pub fn among_neighbours(self, support: f32, same_folder: f32) -> Self {
        Self { support, same_folder, ..self }
    }

    pub fn score(&self) -> f32 {
        12.4 * self.words
            + 3.9 * self.coverage
            + 7.1 * self.phrases
            + 2.8 * self.named
            + 10.6 * self.meaning
            + 7.7 * self.intent
            - 0.7 * self.declaration_in_bug_report
            - 4.7 * self.unasked_admin
            - 4.1 * self.minor_kind
            - 0.2 * self.unmatched_in_name
            - 0.3 * self.unmatched_in_module
            + 0.3 * self.uses
            + 0.4 * self.size
            - 0.8 * self.facade
            + 1.0 * self.feedback
            + 4.0 * self.support
            - 1.4 * self.same_folder
    }
}

/// Finds the signals that each of a query's candidates has by itself.
pub struct SignalFinder<'a> {
    query: &'a Query,
    /// The cosine of a file that has no vector, which should neither gain nor lose by that.
    usual_meaning: Option<f32>,
    intent: Intent,
    unmatched: UnmatchedWords<'a>,
    reads: Arc<Reads>,
}

struct Reads(BTreeMap<String, u32>);

impl<'a> SignalFinder<'a> {
    pub fn new(shop: &Shop<'_>, query: &'a Query, candidates: &[Candidate<'_>]) -> Result<Self> {
        let cosines = candidates.iter().filter_map(|it| it.found.meaning).collect_vec();
        let reads = shop.cached(|| Ok(Reads(shop.snapshot.feedback_reads()?)))?;
        Ok(Self {
            query,
            usual_meaning: (!cosines.is_empty())
                .then(|| cosines.iter().sum::<f32>() / cosines.len() as f32),
            intent: Intent::new(query),
            unmatched: UnmatchedWords::new(query),
            reads,
        })
    }

    pub fn signals(&mut self, Candidate { file, links, found }: &Candidate<'a>) -> Signals {
        let (uses, file) = (links.uses_of(file.number as usize).len(), file.file);
        let reads = self.reads.0.get(&file.path).map_or(0, |reads| MAX_READS.min(*reads));
        Signals {
            // Without any vectors the words count again, or the priors would outweigh them.
            meaning: found.meaning.or(self.usual_meaning).unwrap_or(found.words),
            size: (file.size as f32).clamp(300.0, 100_000.0).ln(),
            unasked_admin: self.intent.unasked_admin(file),
            minor_kind: f32::from(self.intent.is_of_minor_kind(file)),
            intent: self.intent.request(file),
            declaration_in_bug_report: f32::from(self.intent.is_declaration_in_bug_report(file)),
            unmatched_in_name: self.unmatched.in_name(file) as f32,
            unmatched_in_module: self.unmatched.in_module(file) as f32,
            facade: f32::from(found.is_contract || file.class.kind == FileKind::Block),
            feedback: (reads as f32 / MAX_READS as f32).sqrt(),
            ..Signals::cheap(self.query, found, uses)
        }
    }
}
