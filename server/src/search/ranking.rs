//! Orders the candidates: by their meaning too, then by their support, and the leading ones by
//! their lines.

use std::cmp::Reverse;

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_models::Embedding;
use rayon::prelude::*;

use super::candidates::Candidate;
use super::excerpt::{self, Excerpt};
use super::matches::{Exactness, Rank};
use super::query::Query;
use super::signals::{Signal, Signals};
use super::{meaning, support};
use magesnap_analysis::{Result, Shop};

/// As many as an answer shows, for which their text is read anyway.
const LEADERS: usize = 10;

pub struct Ranked<'a> {
    pub file: FileRef<'a>,
    /// The signals order only files that are equal in this.
    pub exactness: Exactness,
    pub signals: Signals,
    /// Only those that led before their lines were read have one.
    pub(super) excerpt: Option<Excerpt>,
}

pub fn rank<'a>(
    shop: &Shop<'a>,
    query: &Query,
    mut candidates: Vec<Candidate<'a>>,
    embedding: Option<&Embedding>,
) -> Result<Vec<Ranked<'a>>> {
    add_meaning(query, embedding, &mut candidates);
    let likelihoods = likelihoods(candidates.iter().map(|it| it.signals.score()).collect());
    let support = support::of(shop, &candidates, &likelihoods)?;
    let ranked = |(Candidate { file, found, mut signals, .. }, support)| {
        signals[Signal::Support] = support;
        Ranked { file, exactness: found.exactness, signals, excerpt: None }
    };
    let mut ranked = candidates.into_iter().zip(support).map(ranked).collect_vec();
    sort(&mut ranked);
    add_lines(query, &mut ranked)?;
    sort(&mut ranked);
    for Ranked { file, exactness, signals, .. } in &ranked {
        tracing::trace!(path = ?file.path, ?exactness, "{signals:?}");
    }
    Ok(ranked)
}

fn add_meaning(query: &Query, embedding: Option<&Embedding>, candidates: &mut [Candidate<'_>]) {
    let nearness = embedding.and_then(|it| meaning::nearness(candidates, query, it));
    let is_bug_report = f32::from(query.is_bug_report());
    for (position, Candidate { found, signals, .. }) in candidates.iter_mut().enumerate() {
        let nearness = nearness.as_ref().map(|all| &all[position]);
        // Without any vectors the words count again, or the priors would outweigh them.
        signals[Signal::Meaning] = nearness.map_or(found.words, |it| it.to_whole);
        signals[Signal::MeaningOfBugReport] = signals[Signal::Meaning] * is_bug_report;
        signals[Signal::MeaningOfMissingWords] = nearness.map_or(0.0, |it| it.to_missing_words);
    }
}

/// The leaders as a whole neither gain nor lose beside the files that are not read.
fn add_lines(query: &Query, ranked: &mut [Ranked<'_>]) -> Result<()> {
    let leaders = ranked[..LEADERS.min(ranked.len())].par_iter().with_max_len(1);
    let excerpts = leaders.map(|it| excerpt::best(it.file, query)).collect::<Result<Vec<_>>>()?;
    let usual = excerpts.iter().map(|it| it.best_line).sum::<f32>() / excerpts.len() as f32;
    for (leader, excerpt) in ranked.iter_mut().zip(excerpts) {
        leader.signals[Signal::BestLine] = excerpt.best_line - usual;
        leader.excerpt = Some(excerpt);
    }
    Ok(())
}

/// Equals stay in their order.
fn sort(ranked: &mut [Ranked<'_>]) {
    ranked.sort_by_cached_key(|it| Reverse(Rank::new(it.exactness, it.signals.score())));
}

/// These sum to one.
pub fn likelihoods(mut scores: Vec<f32>) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - best).exp());
    let whole: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|odds| *odds /= whole);
    scores
}
