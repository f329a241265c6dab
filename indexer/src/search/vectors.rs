//! Gives each card a vector, and embeds only the cards that no earlier segment had.

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;
use magesnap_format::search::vectors::{self, BACKGROUND, CardHash, Row};
use magesnap_format::{Role, Segment, Store, Tables};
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
    let key = Background::hash(embedder.identity());
    let background = background(key, embedder, earlier)?;
    let embedded = embed(&new, &background, embedder)?;
    for (card, vector) in new.iter().zip(&embedded) {
        known.insert(card.hash, (vector.scale, &vector.values));
    }

    let row = |card: &FileCard| {
        let (scale, values) = known[&card.hash];
        Row { file: card.file, card: card.hash, scale, values }
    };
    let rows: Vec<_> = cards.iter().map(row).collect();
    let mut tables = vectors::write(&rows, store)?;
    tables.put(&BACKGROUND, key, &background.0);
    Ok((tables, rows.len() as u64))
}

fn cards(documents: &[Document<'_>], embedder: &str) -> Vec<FileCard> {
    let cards = documents.par_iter().enumerate().filter_map(|(file, document)| {
        let card = Card::new(document)?;
        Some(FileCard { file: file as u32, hash: card.hash(embedder), card })
    });
    cards.collect()
}

/// Making it anew would take longer than embedding an edited file.
fn background(key: CardHash, embedder: &Embedder, earlier: &[&Segment]) -> Result<Background> {
    let stored =
        |segment: &&Segment| segment.blob(Role::VECTORS).ok()?.get(&BACKGROUND, key).ok()?;
    match earlier.iter().find_map(stored) {
        Some(mean) => Ok(Background(mean)),
        None => Ok(Background::new(&embedder.embed(Background::TEXTS)?)),
    }
}

fn embed(
    cards: &[&FileCard],
    background: &Background,
    embedder: &Embedder,
) -> Result<Vec<Quantized>> {
    let texts = cards.iter().flat_map(|it| it.card.texts()).unique().collect_vec();
    let vectors: HashMap<_, _> = texts.iter().copied().zip(embedder.embed(&texts)?).collect();
    let vector_of = |text: &str| &*vectors[text];
    let embedded = cards.par_iter().map(|it| it.card.vector(background, vector_of));
    embedded.map(|vector| Ok(Quantized::new(&vector?))).collect()
}

/// A damaged segment only has nothing to give.
fn earlier_vectors<'a>(earlier: &[&'a Segment]) -> HashMap<CardHash, (f32, &'a [u8])> {
    let indexes = earlier.iter().filter_map(|segment| segment.vectors().ok().flatten());
    indexes.flat_map(|index| index.rows()).map(|row| (row.card, (row.scale, row.values))).collect()
}
