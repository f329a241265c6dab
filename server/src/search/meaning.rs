//! Scores files by the cosine of their vector and the query's.

use std::panic::resume_unwind;
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;
use magesnap_format::search::vectors::{Row, VectorIndex};
use magesnap_format::{Role, Snapshot};
use magesnap_models::similarity::{Quantized, dot_products};
use magesnap_models::{Embedding, Encoder, Network, NetworkSession};
use rayon::prelude::*;

use super::candidates::Candidate;
use super::filter::Shard;
use super::matches::{Address, Best, Exactness, Rank};
use super::query::{Query, TermSet};
use crate::mount::Served;
use crate::options::VectorSearch;
use magesnap_analysis::{Error, Result};

/// How many files become candidates by their meaning.
const BY_MEANING: usize = 60;
/// Below this cosine a file has no more to do with the query than any other.
const MIN_COSINE: f32 = 0.25;
/// What the forest of one segment is asked for.
const NEIGHBOURS: usize = 24;
/// A query is too short to keep more busy.
const MAX_THREADS: usize = 2;

/// The snapshot's own model.
struct QueryModel {
    encoder: Encoder,
    session: Mutex<NetworkSession>,
    prefix: String,
}

pub fn embed(served: &Served, query: &str) -> Result<Embedding> {
    let model = served.model_cache.get(|| QueryModel::load(&served.snapshot))?;
    let mut session = model.session.lock().unwrap_or_else(PoisonError::into_inner);
    let text = format!("{}{query}", model.prefix);
    model.encoder.embed_with_words(&mut *session, &text).map_err(unusable)
}

impl QueryModel {
    fn load(snapshot: &Snapshot) -> Result<Self> {
        let model = snapshot.manifest().model.as_ref();
        let model = model.ok_or(magesnap_format::Error::MissingCapability("model".into()))?;
        let pooling = model.pooling.parse().map_err(unusable)?;
        let encoder =
            || Encoder::new(&snapshot.model_file(Role::TOKENIZER)?, pooling).map_err(unusable);
        let network = || Network::load(snapshot.model_file(Role::MODEL)?).map_err(unusable);
        // Not on rayon's threads, which may be waiting for this very model.
        let (encoder, network) = std::thread::scope(|scope| {
            let (encoder, network) = (scope.spawn(encoder), network());
            (encoder.join().unwrap_or_else(|panic| resume_unwind(panic)), network)
        });
        let threads =
            std::thread::available_parallelism().map_or(1, |it| MAX_THREADS.min(it.get()));
        Ok(Self {
            encoder: encoder?,
            session: Mutex::new(network?.session(threads)),
            prefix: model.query_prefix.clone(),
        })
    }
}

fn unusable(cause: magesnap_models::Error) -> Error {
    Error::invalid(format!(
        "The snapshot's model cannot embed the query: {cause}. Rebuild with `magesnap index --force`."
    ))
}

/// For each shard its vectors, if it has any and some of its files pass.
pub fn indexes<'a>(shards: &[Shard<'a>]) -> Result<Vec<Option<VectorIndex<'a>>>> {
    let index = |shard: &Shard<'a>| {
        Ok(if shard.passes.contains(&true) { shard.segment.vectors()? } else { None })
    };
    shards.par_iter().map(index).collect()
}

/// The files that pass the filter and are nearest to the query, in no particular order.
pub fn nearest(
    shards: &[Shard<'_>],
    indexes: &[Option<VectorIndex<'_>>],
    embedding: &Embedding,
    search: VectorSearch,
) -> Vec<Address> {
    let query = Quantized::new(&embedding.whole);
    let near_in = |(shard, index): (&Shard<'_>, &Option<VectorIndex<'_>>)| {
        let Some(index) = index else { return Vec::new() };
        let from_forest = match search {
            VectorSearch::Exact => None,
            VectorSearch::Arroy => ask_forest(index, &query, shard),
        };
        let mut near = from_forest.unwrap_or_else(|| scan(index, &query));
        near.retain(|(file, cosine)| {
            *cosine >= MIN_COSINE && shard.passes.get(*file as usize) == Some(&true)
        });
        near
    };
    let by_shard: Vec<_> = shards.par_iter().zip(indexes).map(near_in).collect();
    let mut best = Best::new(BY_MEANING);
    for (position, near) in by_shard.into_iter().enumerate() {
        for (file, cosine) in near {
            best.offer(Rank::new(Exactness::None, cosine), (position, file as usize));
        }
    }
    best.addresses()
}

/// Every file with its cosine, in the order of their numbers.
fn scan(index: &VectorIndex<'_>, query: &Quantized) -> Vec<(u32, f32)> {
    let products = index.heads().zip(dot_products(&query.values, index.matrix()));
    products.map(|((file, scale), product)| (file, product as f32 * scale * query.scale)).collect()
}

/// As [`scan`], for the few files that the forest finds, if it can be read.
fn ask_forest(
    index: &VectorIndex<'_>,
    query: &Quantized,
    shard: &Shard<'_>,
) -> Option<Vec<(u32, f32)>> {
    let files = index.near(&query.values, NEIGHBOURS, shard.numbers())?.into_iter().sorted();
    Some(files.filter_map(|file| Some((file, cosine(index.row_of(file)?, query)))).collect())
}

fn cosine(row: Row<'_>, query: &Quantized) -> f32 {
    let product = dot_products(&query.values, row.values).first().copied().unwrap_or_default();
    product as f32 * row.scale * query.scale
}

/// How near a candidate is to a query in meaning.
pub struct Nearness {
    pub to_whole: f32,
    /// The cosines with those of the query's words that the file lacks, each by the word's weight.
    /// A file that says `refund` lacks `reimburse` less than another does.
    pub to_missing_words: f32,
}

/// For each candidate, unless none has a vector. One without a vector gets the mean cosines of the
/// others, so that it neither gains nor loses by that.
pub fn nearness(
    candidates: &[Candidate<'_>],
    query: &Query,
    embedding: &Embedding,
) -> Option<Vec<Nearness>> {
    let words = embedding.words.iter().map(|(word, vector)| (query.wanted.bit_of(word), vector));
    let words = words.filter(|(term, _)| *term != 0).unique_by(|(term, _)| *term);
    let (terms, vectors): (Vec<TermSet>, Vec<_>) = words.unzip();
    let vectors = [&embedding.whole].into_iter().chain(vectors);
    let vectors = vectors.map(|vector| Quantized::new(vector)).collect_vec();
    let matrix = vectors.iter().flat_map(|vector| &vector.values).copied().collect_vec();

    let cosines_of = |row: Row<'_>| {
        let products = dot_products(row.values, &matrix).into_iter().zip(&vectors);
        products.map(|(product, it)| product as f32 * row.scale * it.scale).collect_vec()
    };
    let cosines = candidates.iter().map(|it| it.vector.map(cosines_of)).collect_vec();
    let count = Some(cosines.iter().flatten().count()).filter(|count| *count > 0)?;
    let mut usual = vec![0.0; vectors.len()];
    for cosines in cosines.iter().flatten() {
        usual.iter_mut().zip(cosines).for_each(|(mean, cosine)| *mean += cosine / count as f32);
    }

    let nearness = |(candidate, cosines): (&Candidate<'_>, &Option<Vec<f32>>)| {
        let (whole, of_words) = cosines.as_ref().unwrap_or(&usual).split_first()?;
        let of_words = terms.iter().zip(of_words);
        let missing =
            of_words.map(|(term, cosine)| query.weight_of(term & !candidate.found.terms) * cosine);
        Some(Nearness { to_whole: *whole, to_missing_words: missing.sum() })
    };
    candidates.iter().zip(&cosines).map(nearness).collect()
}
