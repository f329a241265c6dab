//! Scores files by the cosine of their vector and the query's.

use std::panic::resume_unwind;
use std::sync::{Mutex, PoisonError};

use magesnap_format::search::vectors::VectorIndex;
use magesnap_format::{Role, Snapshot};
use magesnap_models::similarity::{Quantized, dot_products};
use magesnap_models::{Encoder, Network, NetworkSession};
use rayon::prelude::*;

use super::filter::Shard;
use super::matches::{Match, Matches};
use crate::mount::Served;
use crate::options::VectorSearch;
use magesnap_analysis::{Error, Result};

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

pub fn embed(served: &Served, query: &str) -> Result<Quantized> {
    let model = served.model_cache.get(|| QueryModel::load(&served.snapshot))?;
    let mut session = model.session.lock().unwrap_or_else(PoisonError::into_inner);
    let vector = model.encoder.embed(&mut *session, &format!("{}{query}", model.prefix));
    Ok(Quantized::new(&vector.map_err(unusable)?))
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

/// Fills in the cosines of the files that the search reaches.
pub fn compare(
    shards: &[Shard<'_>],
    indexes: &[Option<VectorIndex<'_>>],
    query: &Quantized,
    search: VectorSearch,
    matches: &mut Matches,
) {
    (shards, indexes, matches).into_par_iter().for_each(|(shard, index, matches)| {
        let Some(index) = index else { return };
        let near = match search {
            VectorSearch::Exact => None,
            VectorSearch::Arroy => index.near(&query.values, NEIGHBOURS, shard.numbers()),
        };
        match near {
            Some(near) => near.into_iter().for_each(|file| {
                if let Some(found) = matches.get_mut(file as usize) {
                    found.meaning = cosine(index, file, query);
                }
            }),
            None => scan(index, query, matches),
        }
    });
}

fn scan(index: &VectorIndex<'_>, query: &Quantized, matches: &mut [Match]) {
    for ((file, scale), product) in index.heads().zip(dot_products(&query.values, index.matrix())) {
        if let Some(found) = matches.get_mut(file as usize) {
            found.meaning = Some(product as f32 * scale * query.scale);
        }
    }
}

pub fn cosine(index: &VectorIndex<'_>, file: u32, query: &Quantized) -> Option<f32> {
    let row = index.row_of(file)?;
    Some(*dot_products(&query.values, row.values).first()? as f32 * row.scale * query.scale)
}
