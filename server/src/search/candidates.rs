//! Picks the few hundred files that are worth a closer look.

use magesnap_format::FileRef;
use magesnap_format::search::links::LinkIndex;
use magesnap_models::similarity::Quantized;

use super::filter::Shard;
use super::query::Query;
use super::ranking::Standing;
use super::signals::Signals;
use super::{Address, Match, Matches, meaning};
use crate::Result;

const BY_WORDS: usize = 300;
const BY_MEANING: usize = 60;
/// Below this cosine a file has no more to do with the query than any other.
const LEAST_MEANING: f32 = 0.3;

pub struct Candidate<'a> {
    pub file: FileRef<'a>,
    pub links: LinkIndex<'a>,
    pub found: Match,
}

/// In the order of the snapshot's files.
pub fn choose<'a>(
    shards: &[Shard<'a>],
    query: &Query,
    vector: Option<&Quantized>,
    matches: &Matches,
) -> Result<Vec<Candidate<'a>>> {
    let finding_terms = query.finding_terms();
    let (mut by_words, mut by_meaning) = (Vec::new(), Vec::new());
    for (position, (shard, matches)) in shards.iter().zip(matches).enumerate() {
        let links = shard.segment.links()?;
        for number in shard.numbers().map(|number| number as usize) {
            let (found, address) = (&matches[number], (position, number));
            let standing = |score| Standing { exactness: found.exactness, score };
            if found.terms & finding_terms != 0 || found.is_named() {
                let signals = Signals::at_a_glance(query, found, links.uses_of(number).len());
                by_words.push((standing(signals.score()), address));
            }
            if let Some(meaning) = found.meaning.filter(|meaning| *meaning >= LEAST_MEANING) {
                by_meaning.push((standing(meaning), address));
            }
        }
    }
    let mut chosen = Vec::from_iter(best(by_words, BY_WORDS).chain(best(by_meaning, BY_MEANING)));
    chosen.sort_unstable();
    chosen.dedup();

    let candidate = |(shard, number): Address| {
        let (file, mut found) = (shards[shard].file(number as u32)?, matches[shard][number]);
        // A forest compares only the files that it finds near.
        if let (None, Some(vector)) = (found.meaning, vector) {
            let index = file.segment.vectors()?;
            found.meaning = index.and_then(|index| meaning::cosine(&index, file.number, vector));
        }
        Ok(Candidate { file, links: file.segment.links()?, found })
    };
    chosen.into_iter().map(candidate).collect()
}

fn best(mut scored: Vec<(Standing, Address)>, count: usize) -> impl Iterator<Item = Address> {
    if scored.len() > count {
        scored.select_nth_unstable_by(count, |a, b| a.0.best_first(b.0).then(a.1.cmp(&b.1)));
    }
    scored.into_iter().take(count).map(|(_, address)| address)
}
