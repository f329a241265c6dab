//! Gives each card a vector, and embeds only the cards that no earlier segment had.

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;
use magesnap_format::search::vectors::{self, CardHash, Row};
use magesnap_format::{Segment, Store, Tables};
use magesnap_models::similarity::Quantized;
use rayon::prelude::*;

use super::Document;
use super::card::{Background, Card};
use crate::embed::Embedder;

struct FileCard {
    file: u32,
    hash: CardHash,
    card: Card,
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
    let new = cards.iter().filter(|card| !known.contains_key(&card.hash)).collect_vec();
    let embedded = embed(&new, embedder)?;
    for (card, vector) in new.iter().zip(&embedded) {
        known.insert(card.hash, (vector.scale, &vector.values));
    }

    let row = |card: &FileCard| {
        let (scale, values) = known[&card.hash];
        Row { file: card.file, card: card.hash, scale, values }
    };
    let rows: Vec<_> = cards.iter().map(row).collect();
    Ok((vectors::write(&rows, store)?, rows.len() as u64))
}

fn cards(documents: &[Document<'_>], embedder: &str) -> Vec<FileCard> {
    let cards = documents.par_iter().enumerate().filter_map(|(file, document)| {
        let card = Card::of(document)?;
        Some(FileCard { file: file as u32, hash: card.hash(embedder), card })
    });
    cards.collect()
}

fn embed(cards: &[&FileCard], embedder: &Embedder) -> Result<Vec<Quantized>> {
    // The model is not even loaded then.
    if cards.is_empty() {
        return Ok(Vec::new());
    }
    let texts = cards.iter().flat_map(|it| it.card.texts());
    let texts = texts.chain(Background::TEXTS.iter().copied()).unique().collect_vec();
    let vectors: HashMap<_, _> = texts.iter().copied().zip(embedder.embed(&texts)?).collect();
    let vector_of = |text: &str| &*vectors[text];
    let background = Background::new(vector_of);
    let embedded = cards.par_iter().map(|it| it.card.vector(&background, vector_of));
    embedded.map(|vector| Ok(Quantized::new(&vector?))).collect()
}

/// A damaged segment only has nothing to give.
fn earlier_vectors<'a>(earlier: &[&'a Segment]) -> HashMap<CardHash, (f32, &'a [u8])> {
    let indexes = earlier.iter().filter_map(|segment| segment.vectors().ok().flatten());
    indexes.flat_map(|index| index.rows()).map(|row| (row.card, (row.scale, row.values))).collect()
}
