//! Orders the candidates: each by its own signals first, and then among its neighbours.

use itertools::{Itertools, izip};
use magesnap_format::FileRef;

use super::matches::{Candidate, Rank};
use super::neighbours;
use super::query::Query;
use super::signals::{SignalFinder, Signals};
use magesnap_analysis::{Result, Shop};

pub fn rank<'a>(
    shop: &Shop<'a>,
    query: &Query,
    candidates: Vec<Candidate<'a>>,
) -> Result<Vec<FileRef<'a>>> {
    let mut signal_finder = SignalFinder::new(shop, query, &candidates)?;
    let signals = candidates.iter().map(|candidate| signal_finder.signals(candidate)).collect_vec();
    let likelihoods = likelihoods(&signals);
    let supports = neighbours::support(shop, &candidates, &likelihoods)?;
    let in_same_folder = neighbours::same_folder(&candidates, &likelihoods);
    let ranks = izip!(&candidates, signals, supports, in_same_folder).map(
        |(Candidate { file, found, .. }, signals, support, same_folder)| {
            let signals = signals.among_neighbours(support, same_folder);
            tracing::trace!(path = ?file.path, exactness = ?found.exactness, "{signals:?}");
            (Rank { exactness: found.exactness, score: signals.score() }, *file)
        },
    );
    Ok(ranks.sorted_by(|a, b| a.0.best_first(b.0)).map(|(_, file)| file).collect())
}

/// These sum to one. The weights were fitted so that a score is the logarithm of a file's odds.
fn likelihoods(signals: &[Signals]) -> Vec<f32> {
    let best = signals.iter().map(Signals::score).fold(f32::MIN, f32::max);
    let odds = signals.iter().map(|signals| (signals.score() - best).exp()).collect_vec();
    let whole: f32 = odds.iter().sum();
    odds.iter().map(|odds| odds / whole).collect()
}
