//! What speaks for and against a file, and how much each thing counts.
//!
//! `docs/search.md` tells how the weights were fitted, and what each signal is worth.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::records::file::FileKind;
use magesnap_format::search::feedback::READS;

use super::Match;
use super::candidates::Candidate;
use super::intent::Intent;
use super::query::Query;
use super::strangers::Strangers;
use magesnap_analysis::{Result, Shop};

/// A file that was read this often has all that feedback can give.
const MOST_READS: u32 = 3;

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
    scenery: f32,
    unasked_admin: f32,
    periphery: f32,
    /// See [`Strangers`] for these two.
    strange_name: f32,
    strange_module: f32,
    /// Grows with the number of files that it uses. Those that tie much together decide much.
    reach: f32,
    /// Grows with its length.
    size: f32,
    /// One for an interface, an `@api` class or a block, which speak of much that is done elsewhere.
    facade: f32,
    /// Grows with how often it was read as a hit, up to one.
    feedback: f32,
    /// See [`super::neighbours`] for these two.
    support: f32,
    rivalry: f32,
}

impl Signals {
    /// Those that are cheap enough to have for every file that holds a term.
    pub fn at_a_glance(query: &Query, found: &Match, uses: usize) -> Self {
        Self {
            words: found.words,
            coverage: query.weight_of(found.terms),
            phrases: found.phrases,
            named: found.named,
            facade: f32::from(found.is_contract),
            reach: (1.0 + uses as f32).ln(),
            ..Self::default()
        }
    }

    pub fn among_neighbours(self, support: f32, rivalry: f32) -> Self {
        Self { support, rivalry, ..self }
    }

    pub fn score(&self) -> f32 {
        12.4 * self.words
            + 3.9 * self.coverage
            + 7.1 * self.phrases
            + 2.8 * self.named
            + 10.6 * self.meaning
            + 7.7 * self.intent
            - 0.7 * self.scenery
            - 4.7 * self.unasked_admin
            - 4.1 * self.periphery
            - 0.2 * self.strange_name
            - 0.3 * self.strange_module
            + 0.3 * self.reach
            + 0.4 * self.size
            - 0.8 * self.facade
            + 1.0 * self.feedback
            + 4.0 * self.support
            - 1.4 * self.rivalry
    }
}

/// Finds the signals that each of a query's candidates has by itself.
pub struct Survey<'a> {
    query: &'a Query,
    /// The cosine of a file that has no vector, which should neither gain nor lose by that.
    usual_meaning: Option<f32>,
    intent: Intent,
    strangers: Strangers<'a>,
    reads: Arc<Reads>,
}

struct Reads(BTreeMap<String, u32>);

impl<'a> Survey<'a> {
    pub fn new(shop: &Shop<'_>, query: &'a Query, candidates: &[Candidate<'_>]) -> Result<Self> {
        let cosines = candidates.iter().filter_map(|it| it.found.meaning).collect_vec();
        let reads = shop.cached(|| match shop.snapshot.require(READS.role.0) {
            Ok(()) => Ok(Reads(shop.snapshot.only(&READS)?)),
            Err(_) => Ok(Reads(BTreeMap::new())),
        })?;
        Ok(Self {
            query,
            usual_meaning: (!cosines.is_empty())
                .then(|| cosines.iter().sum::<f32>() / cosines.len() as f32),
            intent: Intent::of(query),
            strangers: Strangers::new(query),
            reads,
        })
    }

    pub fn signals(&mut self, Candidate { file, links, found }: &Candidate<'a>) -> Signals {
        let (uses, file) = (links.uses_of(file.number as usize).len(), file.file);
        let reads = self.reads.0.get(&file.path).map_or(0, |reads| MOST_READS.min(*reads));
        Signals {
            // Without any vectors the words count again, or the priors would outweigh them.
            meaning: found.meaning.or(self.usual_meaning).unwrap_or(found.words),
            size: (file.size as f32).clamp(300.0, 100_000.0).ln(),
            unasked_admin: self.intent.unasked_admin(file),
            periphery: f32::from(self.intent.is_peripheral(file)),
            intent: self.intent.request(file),
            scenery: f32::from(self.intent.is_scenery(file)),
            strange_name: self.strangers.in_name(file) as f32,
            strange_module: self.strangers.in_module(file) as f32,
            facade: f32::from(found.is_contract || file.class.kind == FileKind::Block),
            feedback: (reads as f32 / MOST_READS as f32).sqrt(),
            ..Signals::at_a_glance(self.query, found, uses)
        }
    }
}
