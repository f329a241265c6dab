//! What counts of each file whatever the query. It is worked out once for a snapshot.

use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::search::postings::{FIELDS, Field, TermIndex};
use magesnap_models::Term;
use rayon::prelude::*;

use super::filter::Shard;
use magesnap_analysis::{Result, Shop};

/// For each field, what one occurrence counts for, and how much a long field lessens that.
const FIELD_WEIGHTS: [(f32, f32); FIELDS] = [
    (4.0, 0.55), // Name
    (6.5, 0.5),  // Path
    (0.8, 0.9),  // Symbols
    (0.8, 0.9),  // Comments
    (0.65, 0.9), // Messages
    (0.65, 0.9), // Code
];

pub struct Profile {
    /// For each field, what one occurrence of a term counts for in this file.
    pub worth: [f32; FIELDS],
    /// The logarithm of the number of files that it uses.
    pub uses: f32,
    /// Whether it declares an interface or a class marked `@api`.
    pub is_contract: bool,
    /// The logarithm of how many times as often its code says `private` as `public`.
    pub private: f32,
}

/// By shard, and then by file number.
pub type Profiles = Vec<Vec<Profile>>;

/// Those of searches among tests are not kept, as they are rare.
pub fn of(shop: &Shop<'_>, shards: &[Shard<'_>]) -> Result<Arc<Profiles>> {
    if shards.iter().any(|shard| shard.segment.entry.tier.is_development()) || shards.is_empty() {
        return work_out(shards).map(Arc::new);
    }
    shop.cached(|| work_out(shards))
}

fn work_out(shards: &[Shard<'_>]) -> Result<Profiles> {
    let indexes = shards.par_iter().map(|shard| Ok(shard.segment.terms()?));
    let indexes: Vec<TermIndex<'_>> = indexes.collect::<Result<_>>()?;
    let averages = average_lengths(&indexes);
    let of_shard = |(shard, index): (&Shard<'_>, &TermIndex<'_>)| {
        let links = shard.segment.links()?;
        let contracts = index.postings(Term::CONTRACT.0).map(|it| it.file).collect_vec();
        let files = shard.passes.len();
        let [private, public] = ["private", "public"].map(|word| log_counts(word, index, files));
        let profile = |file: u32| Profile {
            worth: worth(index.lengths_of(file), &averages),
            uses: (links.uses_of(file as usize).len() as f32).ln_1p(),
            is_contract: contracts.binary_search(&file).is_ok(),
            private: private[file as usize] - public[file as usize],
        };
        Ok((0..files as u32).map(profile).collect())
    };
    shards.par_iter().zip(&indexes).map(of_shard).collect()
}

/// For each file, the logarithm of how often its code says a word.
fn log_counts(word: &str, index: &TermIndex<'_>, files: usize) -> Vec<f32> {
    let mut counts = vec![0.0; files];
    for posting in index.postings(Term::word(word).0) {
        if let Some(count) = counts.get_mut(posting.file as usize) {
            *count = f32::from(posting.counts[Field::Code as usize]).ln_1p();
        }
    }
    counts
}

fn worth(lengths: [u16; FIELDS], averages: &[f32; FIELDS]) -> [f32; FIELDS] {
    std::array::from_fn(|field| {
        let (weight, damping) = FIELD_WEIGHTS[field];
        weight / (1.0 - damping + damping * f32::from(lengths[field]) / averages[field])
    })
}

/// Over the files that have the field at all.
fn average_lengths(indexes: &[TermIndex<'_>]) -> [f32; FIELDS] {
    let totals = indexes.iter().map(TermIndex::totals).collect_vec();
    std::array::from_fn(|field| {
        let words: u64 = totals.iter().map(|it| it[field].words).sum();
        let files: u64 = totals.iter().map(|it| it[field].files).sum();
        words.max(1) as f32 / files.max(1) as f32
    })
}
