//! Orders the candidates: each by its own signals first, and then among its neighbours.

use std::cmp::Ordering;

use itertools::{Itertools, izip};
use magesnap_format::FileRef;

use super::candidates::Candidate;
use super::exact::Exactness;
use super::neighbours;
use super::query::Query;
use super::signals::{Signals, Survey};
use magesnap_analysis::{Result, Shop};

#[derive(Debug, Clone, Copy)]
pub struct Standing {
    pub exactness: Exactness,
    pub score: f32,
}

impl Standing {
    pub fn best_first(self, other: Self) -> Ordering {
        other.exactness.cmp(&self.exactness).then(other.score.total_cmp(&self.score))
    }
}

pub fn rank<'a>(
    shop: &Shop<'a>,
    query: &Query,
    candidates: Vec<Candidate<'a>>,
) -> Result<Vec<FileRef<'a>>> {
    let mut survey = Survey::new(shop, query, &candidates)?;
    let signals = candidates.iter().map(|candidate| survey.signals(candidate)).collect_vec();
    let likelihoods = likelihoods(&signals);
    let supports = neighbours::support(shop, &candidates, &likelihoods)?;
    let rivalries = neighbours::rivalry(&candidates, &likelihoods);
    let standings = izip!(&candidates, signals, supports, rivalries).map(
        |(Candidate { file, found, .. }, signals, support, rivalry)| {
            let signals = signals.among_neighbours(support, rivalry);
            tracing::trace!(path = ?file.path, exactness = ?found.exactness, "{signals:?}");
            (Standing { exactness: found.exactness, score: signals.score() }, *file)
        },
    );
    Ok(standings.sorted_by(|a, b| a.0.best_first(b.0)).map(|(_, file)| file).collect())
}

/// These sum to one. The weights were fitted so that a score is the logarithm of a file's odds.
fn likelihoods(signals: &[Signals]) -> Vec<f32> {
    let best = signals.iter().map(Signals::score).fold(f32::MIN, f32::max);
    let odds = signals.iter().map(|signals| (signals.score() - best).exp()).collect_vec();
    let whole: f32 = odds.iter().sum();
    odds.iter().map(|odds| odds / whole).collect()
}
