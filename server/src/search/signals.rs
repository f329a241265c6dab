//! What speaks for and against a file, and how much each thing counts.
//!
//! `docs/search.md` tells how the weights were fitted, and what each signal is worth.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::search::feedback::READS;

use super::Match;
use super::candidates::Candidate;
use super::intent::Intent;
use super::query::Query;
use crate::{Result, Shop};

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
    /// One for a file of a kind that the query asks for, such as a template.
    intent: f32,
    /// Grows with the number of files that it uses. Those that tie much together decide much.
    reach: f32,
    /// Grows with its length.
    size: f32,
    /// One for a file of the admin area, if the query does not speak of that.
    unasked_admin: f32,
    /// One for a library that knows nothing of Magento, and for styles and data not asked for.
    periphery: f32,
    /// One for an interface or an `@api` class, which speaks of much that is done elsewhere.
    contract: f32,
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
            contract: f32::from(found.is_contract),
            reach: (1.0 + uses as f32).ln(),
            ..Self::default()
        }
    }

    pub fn among_neighbours(self, support: f32, rivalry: f32) -> Self {
        Self { support, rivalry, ..self }
    }

    pub fn score(&self) -> f32 {
        13.0 * self.words
            + 4.4 * self.coverage
            + 9.0 * self.phrases
            + 3.4 * self.named
            + 11.0 * self.meaning
            + 3.0 * self.intent
            + 0.35 * self.reach
            + 0.65 * self.size
            - 2.5 * self.unasked_admin
            - 3.5 * self.periphery
            - 0.9 * self.contract
            + 1.0 * self.feedback
            + 5.2 * self.support
            - 1.4 * self.rivalry
    }
}

/// Finds the signals that each of a query's candidates has by itself.
pub struct Survey<'a> {
    query: &'a Query,
    /// The cosine of a file that has no vector, which should neither gain nor lose by that.
    usual_meaning: Option<f32>,
    intent: Intent,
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
            reads,
        })
    }

    pub fn signals(&self, Candidate { file, links, found }: &Candidate<'_>) -> Signals {
        let (class, uses) = (&file.class, links.uses_of(file.number as usize).len());
        let is_admin = class.area == Some(Area::Adminhtml);
        let reads = self.reads.0.get(&file.path).map_or(0, |reads| MOST_READS.min(*reads));
        Signals {
            // Without any vectors the words count again, or the priors would outweigh them.
            meaning: found.meaning.or(self.usual_meaning).unwrap_or(found.words),
            size: (file.size as f32).clamp(300.0, 100_000.0).ln(),
            unasked_admin: f32::from(is_admin && !self.query.is_about_admin),
            periphery: f32::from(self.intent.is_peripheral(file)),
            intent: f32::from(self.intent.requests(file)),
            feedback: (reads as f32 / MOST_READS as f32).sqrt(),
            ..Signals::at_a_glance(self.query, found, uses)
        }
    }
}
