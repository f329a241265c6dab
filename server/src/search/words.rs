//! Scores files by the query's words, with BM25F.

use magesnap_format::search::postings::{FIELDS, Posting, Postings, TermIndex};
use rayon::prelude::*;

use super::filter::Shard;
use super::query::{Origin, Query, QueryTerm, TermSet};
use super::{Match, Matches};
use crate::Result;

/// For each field, what one occurrence counts for, and how much a long field lessens that.
const FIELD_WEIGHTS: [(f32, f32); FIELDS] = [
    (4.0, 0.5),  // Name
    (2.0, 0.5),  // Path
    (2.0, 0.6),  // Symbols
    (1.5, 0.7),  // Comments
    (1.5, 0.7),  // Messages
    (0.7, 0.75), // Code
];
/// BM25's `k1`: the count at which a term has half of its greatest score.
const SATURATION: f32 = 2.0;

/// Also counts the rarity of each term. The statistics ignore the filter, so that a filter does
/// not change the order of what it lets through.
pub fn find(shards: &[Shard<'_>], terms: &mut [QueryTerm]) -> Result<Matches> {
    let indexes = shards.par_iter().map(|shard| shard.segment.terms());
    let indexes: Vec<TermIndex<'_>> = indexes.collect::<Result<_, _>>()?;
    let files = shards.iter().map(|shard| shard.passes.len()).sum::<usize>() as f32;
    for term in terms.iter_mut() {
        let lists = indexes.iter().map(|index| index.postings(term.term.0));
        let holders = lists.map(|list| list.remaining() as f32).sum::<f32>();
        if holders > 0.0 {
            term.rarity = ((files - holders + 0.5) / (holders + 0.5)).ln_1p();
        }
    }
    let averages = average_lengths(&indexes);
    let score = |(shard, index): (&Shard<'_>, &TermIndex<'_>)| {
        let mut matches = vec![Match::default(); shard.passes.len()];
        for (position, term) in terms.iter().enumerate() {
            add_term(index.postings(term.term.0), position, term, index, &averages, &mut matches);
        }
        matches
    };
    Ok(shards.par_iter().zip(&indexes).map(score).collect())
}

fn add_term(
    postings: Postings<'_>,
    position: usize,
    term: &QueryTerm,
    index: &TermIndex<'_>,
    averages: &[f32; FIELDS],
    matches: &mut [Match],
) {
    let weight = term.weight();
    for Posting { file, counts } in postings {
        let Some(found) = matches.get_mut(file as usize) else { return };
        let lengths = index.lengths_of(file);
        let mut count = 0.0;
        for field in (0..FIELDS).filter(|field| counts[*field] > 0) {
            let (field_weight, damping) = FIELD_WEIGHTS[field];
            let length = f32::from(lengths[field]) / averages[field];
            count += field_weight * f32::from(counts[field]) / (1.0 - damping + damping * length);
        }
        found.words += weight * count / (count + SATURATION);
        found.terms |= 1 << position;
    }
}

/// Over the files that have the field at all.
fn average_lengths(indexes: &[TermIndex<'_>]) -> [f32; FIELDS] {
    let totals: Vec<_> = indexes.iter().map(TermIndex::totals).collect();
    std::array::from_fn(|field| {
        let words: u64 = totals.iter().map(|totals| totals[field].words).sum();
        let files: u64 = totals.iter().map(|totals| totals[field].files).sum();
        words.max(1) as f32 / files.max(1) as f32
    })
}

/// Keeps the files that hold each word of the query, or a synonym of it if those were asked for.
pub fn with_every_word<'a>(
    mut shards: Vec<Shard<'a>>,
    query: &Query,
    matches: &Matches,
) -> Vec<Shard<'a>> {
    let terms = || query.terms.iter().enumerate();
    let spellings = |word: usize| -> TermSet {
        let same = terms().filter(|(at, term)| *at == word || term.origin == Origin::Synonym(word));
        same.map(|(at, _)| 1 << at).sum()
    };
    let words = terms().filter(|(_, term)| term.origin == Origin::Word);
    let needed: Vec<TermSet> = words.map(|(word, _)| spellings(word)).collect();
    for (shard, matches) in shards.iter_mut().zip(matches) {
        for (passes, found) in shard.passes.iter_mut().zip(matches) {
            *passes &= needed.iter().all(|word| found.terms & word != 0);
        }
    }
    shards
}
