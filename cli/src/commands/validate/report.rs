//! Labelled queries, and their scores.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A file that ranks lower counts as missed.
const DEPTH: usize = 10;

#[derive(Deserialize)]
pub struct Case {
    pub query: String,
    pub relevant: Vec<String>,
    kind: Option<String>,
}

#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(flatten)]
    pub all: Scores,
    pub kinds: BTreeMap<&'a str, Scores>,
    missed: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct Scores {
    queries: usize,
    hit_at_1: f64,
    hit_at_5: f64,
    hit_at_10: f64,
    pub mrr: f64,
}

impl<'a> Report<'a> {
    /// `ranks` has the place of each case's first relevant file, from 1.
    pub fn new(cases: &'a [Case], ranks: &[Option<usize>]) -> Self {
        let ranks = &ranks.iter().map(|rank| rank.filter(|rank| *rank <= DEPTH)).collect_vec();
        let outcomes = || cases.iter().zip(ranks.iter().copied());
        let by_kind = outcomes().filter_map(|(case, rank)| Some((case.kind.as_deref()?, rank)));
        let by_kind = by_kind.into_group_map().into_iter();
        let missed = outcomes().filter(|(_, rank)| rank.is_none());
        Self {
            all: Scores::from_ranks(ranks),
            kinds: by_kind.map(|(kind, ranks)| (kind, Scores::from_ranks(&ranks))).collect(),
            missed: missed.map(|(case, _)| case.query.as_str()).collect(),
        }
    }

    pub fn table(&self) -> String {
        let kinds = self.kinds.iter().map(|(kind, scores)| (*kind, scores));
        let mut rows = kinds.chain([("all", &self.all)]).map(|(kind, scores)| {
            let Scores { queries, hit_at_1, hit_at_5, hit_at_10, mrr } = scores;
            format!(
                "{kind:<12}{queries:>8}{hit_at_1:>8.3}{hit_at_5:>8.3}{hit_at_10:>8.3}{mrr:>8.3}"
            )
        });
        format!("kind         queries   hit@1   hit@5  hit@10  MRR@10\n{}", rows.join("\n"))
    }
}

impl Scores {
    fn from_ranks(ranks: &[Option<usize>]) -> Self {
        let mean = |score: &dyn Fn(usize) -> f64| {
            ranks.iter().flatten().fold(0.0, |sum, rank| sum + score(*rank)) / ranks.len() as f64
        };
        let hits = |depth| mean(&|rank| f64::from(u8::from(rank <= depth)));
        Self {
            queries: ranks.len(),
            hit_at_1: hits(1),
            hit_at_5: hits(5),
            hit_at_10: hits(DEPTH),
            mrr: mean(&|rank| 1.0 / rank as f64),
        }
    }
}
