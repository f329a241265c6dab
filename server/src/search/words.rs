//! Scores files by the query's words, with BM25F, and by its phrases.

use itertools::Itertools;
use magesnap_format::search::postings::{Posting, Postings, TermIndex};
use rayon::prelude::*;

use super::filter::Shard;
use super::matches::{Match, Matches};
use super::profiles::{Profile, Profiles};
use super::query::{Origin, Query, TermSet};
use magesnap_analysis::Result;

/// BM25's `k1`: the count at which a term has half of its greatest score.
const SATURATION: f32 = 4.0;
/// In code a rare word is as often an accident of phrasing as the subject, so the inverse document
/// frequency is raised to this power.
const RARITY_POWER: f32 = 0.45;

/// Also weighs the query's terms. The statistics are those of whole segments, whatever the filter.
pub fn find(shards: &[Shard<'_>], profiles: &Profiles, query: &mut Query) -> Result<Matches> {
    let lists = shards.par_iter().map(|shard| Lists::read(shard, query));
    let lists: Vec<Lists<'_>> = lists.collect::<Result<_>>()?;
    let files = shards.iter().map(|shard| shard.passes.len()).sum::<usize>() as f32;
    query.weigh(|position| {
        rarity(lists.iter().map(|it| it.by_term[position].remaining()).sum(), files)
    });
    let order = query.words_before_their_synonyms();
    let score = |(Lists { index, by_term }, profiles): (Lists<'_>, &Vec<Profile>)| {
        let mut matches = vec![Match::default(); profiles.len()];
        // For each file, the most that it has of the word at hand or of a synonym.
        let mut most = vec![0.0; matches.len()];
        for &(word, position) in &order {
            let (term, is_synonym) = (&query.terms[position], position != word);
            if !is_synonym {
                most.fill(0.0);
            }
            for Posting { file, counts } in by_term[position].clone() {
                let file = file as usize;
                let Some(found) = matches.get_mut(file) else { break };
                let amount = saturated(counts, &profiles[file]);
                found.words += term.weight * amount;
                found.coverage += term.weight;
                found.terms |= 1 << position;
                if is_synonym {
                    found.synonyms += query.terms[word].weight * (amount - most[file]).max(0.0);
                }
                most[file] = amount.max(most[file]);
            }
        }
        for posting in query.phrases.iter().flat_map(|phrase| index.postings(phrase.0)) {
            if let Some(found) = matches.get_mut(posting.file as usize) {
                found.phrases += 1.0 / query.phrases.len() as f32;
            }
        }
        matches
    };
    Ok(lists.into_par_iter().zip(profiles).map(score).collect())
}

/// What one segment has for the query.
struct Lists<'a> {
    index: TermIndex<'a>,
    /// In the order of the query's terms.
    by_term: Vec<Postings<'a>>,
}

impl<'a> Lists<'a> {
    fn read(shard: &Shard<'a>, query: &Query) -> Result<Self> {
        let index = shard.segment.terms()?;
        let by_term = query.terms.iter().map(|term| index.postings(term.term.0)).collect();
        Ok(Self { index, by_term })
    }
}

fn rarity(holders: u32, files: f32) -> f32 {
    let holders = holders as f32;
    let rarity = ((files - holders + 0.5) / (holders + 0.5)).ln_1p();
    if holders == 0.0 { 0.0 } else { rarity.powf(RARITY_POWER) }
}

/// Up to one: how much of a term a file has.
fn saturated(counts: [u8; 6], profile: &Profile) -> f32 {
    // Passing over the empty fields would cost more in wrong guesses of the processor than it saves.
    let worth = |field: usize| f32::from(counts[field]) * profile.worth[field];
    // Written out, since this crate is built for size and would keep a loop.
    let count = (worth(0) + worth(1)) + (worth(2) + worth(3)) + (worth(4) + worth(5));
    count / (count + SATURATION)
}

/// Keeps the files that hold each word of the query, or a synonym of it if those were asked for.
pub fn with_every_word<'a>(
    mut shards: Vec<Shard<'a>>,
    query: &Query,
    matches: &Matches,
) -> Vec<Shard<'a>> {
    let spellings = |word| {
        let same = query.terms_where(|at, origin| at == word || origin == Origin::Synonym(word));
        same & query.finding_terms()
    };
    let words = query.terms.iter().positions(|term| term.origin == Origin::Word);
    let needed: Vec<TermSet> = words.map(spellings).collect();
    for (shard, matches) in shards.iter_mut().zip(matches) {
        for (passes, found) in shard.passes.iter_mut().zip(matches) {
            *passes &= needed.iter().all(|word| found.terms & word != 0);
        }
    }
    shards
}
