//! One labelled search, kept so that it can be ranked again with other weights.

use itertools::Itertools;
use magesnap_server::search::{Ranked, Signals, likelihoods};

/// Files that rank lower are too unlikely to move a weight.
const MAX_FILES: usize = 100;

pub struct Example {
    /// The files that the query names more exactly than any relevant one. No weights pass them.
    ahead: usize,
    /// Those that are named as exactly as the first relevant one. None, if that ranks too low.
    pub files: Vec<Signals>,
    pub is_relevant: Vec<bool>,
}

impl Example {
    pub fn new(ranked: &[Ranked<'_>], relevant: &[String]) -> Self {
        let is_relevant = |it: &Ranked<'_>| relevant.contains(&it.file.path);
        let ranked = ranked.iter().take(MAX_FILES);
        let exactness = ranked.clone().find(|it| is_relevant(it)).map(|it| it.exactness);
        let rivals = ranked.clone().filter(|it| Some(it.exactness) == exactness);
        let (files, is_relevant) = rivals.map(|it| (it.signals, is_relevant(it))).unzip();
        let ahead = ranked.filter(|it| Some(it.exactness) > exactness).count();
        Self { ahead, files, is_relevant }
    }

    /// The place of the first relevant file, from 1.
    pub fn rank(&self, weights: &Signals) -> Option<usize> {
        let scored = self.scores(weights).into_iter().zip(&self.is_relevant);
        let place = scored.sorted_by(|a, b| b.0.total_cmp(&a.0)).position(|(_, it)| *it)?;
        Some(self.ahead + place + 1)
    }

    /// That of each file, and that of the relevant ones together.
    pub fn likelihoods(&self, weights: &Signals) -> (Vec<f32>, f32) {
        let each = likelihoods(self.scores(weights));
        let relevant = each.iter().zip(&self.is_relevant).filter(|(_, it)| **it);
        let together = relevant.map(|(likelihood, _)| likelihood).sum::<f32>();
        (each, together.max(f32::MIN_POSITIVE))
    }

    fn scores(&self, weights: &Signals) -> Vec<f32> {
        self.files.iter().map(|signals| signals.weighted_sum(weights)).collect()
    }
}
