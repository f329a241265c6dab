//! Picks the candidates, and orders them by a weighted sum of signals.

use std::cmp::Ordering;

use magesnap_format::FileRef;
use magesnap_format::records::file::{File, FileKind};

use super::exact::Exactness;
use super::filter::Shard;
use super::query::Query;
use super::{Match, Matches};
use crate::{Result, Shop};

const CANDIDATES_BY_WORDS: usize = 250;
const CANDIDATES_BY_MEANING: usize = 80;
/// Below this cosine a file has no more to do with the query than any other.
const LEAST_MEANING: f32 = 0.3;

/// A shard's position, and a file's number there.
type Address = (usize, u32);

pub fn rank<'a>(
    _shop: &Shop<'a>,
    shards: &[Shard<'a>],
    _query: &Query,
    matches: &Matches,
) -> Result<Vec<FileRef<'a>>> {
    let candidate = |(shard, number): Address| {
        Ok((shards[shard].file(number)?, matches[shard][number as usize]))
    };
    let candidates: Vec<_> =
        candidates(shards, matches).into_iter().map(candidate).collect::<Result<_>>()?;
    let best = candidates.iter().map(|(_, found)| found.words).fold(f32::MIN_POSITIVE, f32::max);
    let score = |file: &File, found: &Match| {
        found.words / best + found.meaning.unwrap_or(0.2) + prior(file)
    };
    let mut scored: Vec<_> = candidates
        .iter()
        .map(|(file, found)| ((found.exactness, score(file, found)), *file))
        .collect();
    scored.sort_by(|a, b| best_first(&a.0, &b.0));
    Ok(scored.into_iter().map(|(_, file)| file).collect())
}

fn prior(file: &File) -> f32 {
    match file.class.kind {
        FileKind::Translation | FileKind::Package => -0.3,
        _ if file.class.component.is_none() => -0.1,
        _ => 0.0,
    }
}

fn candidates(shards: &[Shard<'_>], matches: &Matches) -> Vec<Address> {
    let (mut by_words, mut by_meaning) = (Vec::new(), Vec::new());
    for (position, (shard, matches)) in shards.iter().zip(matches).enumerate() {
        for number in shard.numbers() {
            let found = &matches[number as usize];
            if found.terms != 0 || found.exactness > Exactness::None {
                by_words.push(((found.exactness, found.words), (position, number)));
            }
            if let Some(meaning) = found.meaning.filter(|meaning| *meaning >= LEAST_MEANING) {
                by_meaning.push(((Exactness::None, meaning), (position, number)));
            }
        }
    }
    let mut all: Vec<_> = best(by_words, CANDIDATES_BY_WORDS)
        .chain(best(by_meaning, CANDIDATES_BY_MEANING))
        .collect();
    all.sort_unstable();
    all.dedup();
    all
}

fn best(
    mut scored: Vec<((Exactness, f32), Address)>,
    count: usize,
) -> impl Iterator<Item = Address> {
    if scored.len() > count {
        scored.select_nth_unstable_by(count, |a, b| best_first(&a.0, &b.0).then(a.1.cmp(&b.1)));
    }
    scored.into_iter().take(count).map(|(_, address)| address)
}

fn best_first(a: &(Exactness, f32), b: &(Exactness, f32)) -> Ordering {
    b.0.cmp(&a.0).then(b.1.total_cmp(&a.1))
}
