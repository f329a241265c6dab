//! Picks the few hundred files that are worth a closer look.

use magesnap_models::similarity::Quantized;
use rayon::prelude::*;

use super::filter::Shard;
use super::matches::{Address, Candidate, Match, Matches, Rank};
use super::meaning;
use super::query::Query;
use super::signals::Signals;
use magesnap_analysis::Result;

const BY_WORDS: usize = 300;
const BY_MEANING: usize = 60;
/// Below this cosine a file has no more to do with the query than any other.
const MIN_MEANING: f32 = 0.25;

pub fn by_words(shards: &[Shard<'_>], query: &Query, matches: &Matches) -> Result<Vec<Address>> {
    let finding_terms = query.finding_terms();
    let best_of_shard = |(position, (shard, matches)): (usize, (&Shard<'_>, &Vec<Match>))| {
        let links = shard.segment.links()?;
        let files = shard.numbers().map(|number| (number as usize, &matches[number as usize]));
        let files = files.filter(|(_, found)| found.terms & finding_terms != 0 || found.is_named());
        let scored = files.map(|(number, found)| {
            let score = Signals::cheap(query, found, links.uses_of(number).len()).score();
            (Rank { exactness: found.exactness, score }, (position, number))
        });
        Ok(best(scored.collect(), BY_WORDS))
    };
    let scored = shards.par_iter().zip(matches).enumerate().map(best_of_shard);
    Ok(addresses(best(scored.collect::<Result<Vec<_>>>()?.concat(), BY_WORDS)))
}

pub fn by_meaning(shards: &[Shard<'_>], matches: &Matches) -> Vec<Address> {
    let best_of_shard = |(position, (shard, matches)): (usize, (&Shard<'_>, &Vec<Match>))| {
        let scored = shard.numbers().map(|number| number as usize).filter_map(|number| {
            let Match { meaning, exactness, .. } = matches[number];
            let score = meaning.filter(|meaning| *meaning >= MIN_MEANING)?;
            Some((Rank { exactness, score }, (position, number)))
        });
        best(scored.collect(), BY_MEANING)
    };
    let scored = shards.par_iter().zip(matches).enumerate().flat_map_iter(best_of_shard);
    addresses(best(scored.collect(), BY_MEANING))
}

/// Each once, in the order of the snapshot's files.
pub fn at<'a>(
    mut chosen: Vec<Address>,
    shards: &[Shard<'a>],
    vector: Option<&Quantized>,
    matches: &Matches,
) -> Result<Vec<Candidate<'a>>> {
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

type Scored = Vec<(Rank, Address)>;

/// In no particular order.
fn best(mut scored: Scored, count: usize) -> Scored {
    if scored.len() > count {
        scored.select_nth_unstable_by(count, |a, b| a.0.best_first(b.0).then(a.1.cmp(&b.1)));
        scored.truncate(count);
    }
    scored
}

fn addresses(scored: Scored) -> Vec<Address> {
    scored.into_iter().map(|(_, address)| address).collect()
}
