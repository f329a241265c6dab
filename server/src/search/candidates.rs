//! Picks the few hundred files that are worth a closer look.

use itertools::Itertools;
use magesnap_format::search::vectors::VectorIndex;

use super::filter::Shard;
use super::matches::{Address, Candidate, Match, Matches, Rank};
use super::query::Query;
use super::signals;
use magesnap_analysis::Result;

const BY_WORDS: usize = 300;
const BY_MEANING: usize = 60;
/// Below this cosine a file has no more to do with the query than any other.
const MIN_MEANING: f32 = 0.25;

pub fn by_words(shards: &[Shard<'_>], query: &Query, matches: &Matches) -> Vec<Address> {
    let finding_terms = query.finding_terms();
    best(shards, matches, BY_WORDS, |found| {
        (found.terms & finding_terms != 0 || found.is_named()).then(|| signals::rough_score(found))
    })
}

pub fn by_meaning(shards: &[Shard<'_>], matches: &Matches) -> Vec<Address> {
    best(shards, matches, BY_MEANING, |found| found.meaning.filter(|it| *it >= MIN_MEANING))
}

/// Each once, in the order of the snapshot's files.
pub fn at<'a>(
    mut chosen: Vec<Address>,
    shards: &[Shard<'a>],
    indexes: &[Option<VectorIndex<'a>>],
    matches: &Matches,
) -> Result<Vec<Candidate<'a>>> {
    chosen.sort_unstable();
    chosen.dedup();
    let links: Vec<_> = shards.iter().map(|shard| shard.segment.links()).try_collect()?;
    let candidate = |(shard, number): Address| {
        Ok(Candidate {
            file: shards[shard].file(number as u32)?,
            links: links[shard],
            vector: indexes[shard].and_then(|index| index.row_of(number as u32)),
            found: matches[shard][number],
        })
    };
    chosen.into_iter().map(candidate).collect()
}

/// In no particular order. Of equals, the earlier file is taken.
fn best(
    shards: &[Shard<'_>],
    matches: &Matches,
    count: usize,
    score: impl Fn(&Match) -> Option<f32>,
) -> Vec<Address> {
    let mut kept = Vec::with_capacity(2 * count);
    // Soon nearly every file ranks below the last of those kept, and costs one comparison.
    let mut last: Option<Rank> = None;
    for (position, (shard, matches)) in shards.iter().zip(matches).enumerate() {
        for (number, (found, passes)) in matches.iter().zip(&shard.passes).enumerate() {
            let Some(score) = score(found).filter(|_| *passes) else { continue };
            let rank = Rank { exactness: found.exactness, score };
            if last.is_none_or(|last| rank.best_first(last).is_lt()) {
                kept.push((rank, (position, number)));
                if kept.len() == 2 * count {
                    keep_best(&mut kept, count);
                    last = Some(kept[count - 1].0);
                }
            }
        }
    }
    keep_best(&mut kept, count);
    kept.into_iter().map(|(_, address)| address).collect()
}

/// The worst of those that stay comes last, if any had to go.
fn keep_best(ranked: &mut Vec<(Rank, Address)>, count: usize) {
    if ranked.len() > count {
        ranked.select_nth_unstable_by(count - 1, |a, b| a.0.best_first(b.0).then(a.1.cmp(&b.1)));
        ranked.truncate(count);
    }
}
