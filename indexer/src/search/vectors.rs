//! Gives each card a vector, and embeds only the cards that no earlier segment had.

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;
use magesnap_format::search::vectors::{self, CardHash, Row};
use magesnap_format::{Segment, Store, Tables};
use magesnap_models::similarity::Quantized;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::Document;
use super::card::card;
use crate::embed::Embedder;

struct Card {
    file: u32,
    hash: CardHash,
    text: String,
}

/// The vectors blob of a segment, and the number of its vectors.
pub fn vectors(
    documents: &[Document<'_>],
    embedder: &Embedder,
    earlier: &[&Segment],
    store: &Store,
) -> Result<(Tables, u64)> {
    let cards = cards(documents, embedder.identity());
    let mut known = earlier_vectors(earlier);
    let new = cards.iter().filter(|card| !known.contains_key(&card.hash));
    let (hashes, texts): (Vec<_>, Vec<_>) =
        new.unique_by(|card| card.hash).map(|card| (card.hash, card.text.as_str())).unzip();
    let embedded: Vec<_> = embedder.embed(&texts)?.iter().map(|v| Quantized::new(v)).collect();
    known.extend(hashes.into_iter().zip(embedded.iter().map(|v| (v.scale, v.values.as_slice()))));

    let row = |card: &Card| {
        let (scale, values) = known[&card.hash];
        Row { file: card.file, card: card.hash, scale, values }
    };
    let rows: Vec<_> = cards.iter().map(row).collect();
    Ok((vectors::write(&rows, store)?, rows.len() as u64))
}

fn cards(documents: &[Document<'_>], identity: &str) -> Vec<Card> {
    let hasher = Sha256::new_with_prefix(identity);
    let cards = documents.par_iter().enumerate().filter_map(|(file, document)| {
        let text = card(document)?;
        let digest = hasher.clone().chain_update(&text).finalize();
        Some(Card { file: file as u32, hash: std::array::from_fn(|index| digest[index]), text })
    });
    cards.collect()
}

/// A damaged segment only has nothing to give.
fn earlier_vectors<'a>(earlier: &[&'a Segment]) -> HashMap<CardHash, (f32, &'a [u8])> {
    let indexes = earlier.iter().filter_map(|segment| segment.vectors().ok().flatten());
    indexes.flat_map(|index| index.rows()).map(|row| (row.card, (row.scale, row.values))).collect()
}
