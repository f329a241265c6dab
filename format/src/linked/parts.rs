//! Cuts the large tables of a link stage into runs of rows.

use minicbor::{Decode, Encode};
use rayon::prelude::*;

use crate::table::Rows;
use crate::trace::{Digest, QUESTIONS};
use crate::{Role, Table, Tables};

/// In the order of the manifest's `parts`, which is by table and then by key.
pub(super) const PARTS: Table<Vec<Part>> = Table::new(Role::SHOP, "parts");

/// A table of more bytes leaves the main blob.
const LARGE_TABLE: usize = 128 << 10;
/// A part of this size is verified in about the time that it takes to open.
const MEAN_PART: usize = 384 << 10;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct Part {
    #[n(0)]
    pub(super) table: String,
    /// It is empty for a table's first part.
    #[cbor(n(1), with = "minicbor::bytes")]
    pub(super) first_key: Vec<u8>,
    /// A digest of its rows.
    #[n(2)]
    content: String,
}

/// A stage's tables on their way into blobs.
pub struct Cut {
    pub main: Tables,
    pub parts: Vec<(Part, Tables)>,
    /// A digest of all rows.
    pub content: String,
}

impl Cut {
    pub fn new(tables: Tables, questions: &[Digest]) -> Self {
        let (mut main, mut runs) = (Tables::default(), Vec::new());
        for (name, rows) in tables.into_sorted() {
            if rows.iter().map(size).sum::<usize>() > LARGE_TABLE {
                runs.extend(split(rows).into_iter().map(|run| (name, run)));
            } else {
                main.merge(Tables::of_rows(name, rows));
            }
        }
        let parts = runs.into_par_iter().map(|(name, (first_key, rows))| {
            let mut tables = Tables::of_rows(name, rows);
            (Part { table: name.to_owned(), first_key, content: tables.digest() }, tables)
        });
        let parts: Vec<_> = parts.collect();
        if !parts.is_empty() {
            main.put_only(&PARTS, &parts.iter().map(|(part, _)| part.clone()).collect());
        }
        let content = main.digest();
        main.put_bytes(&QUESTIONS, "", questions.as_flattened().to_vec());
        Self { main, parts, content }
    }
}

fn size((key, value): &(Vec<u8>, Vec<u8>)) -> usize {
    key.len() + value.len()
}

/// Each run with its first key. Whether a row starts one follows from that row alone, so an edit
/// leaves the other runs as they were.
fn split(rows: Rows) -> Vec<(Vec<u8>, Rows)> {
    let mut runs: Vec<(Vec<u8>, Rows)> = Vec::new();
    for row in rows {
        let mut rank = flate2::Crc::new();
        rank.update(&row.0);
        match runs.last_mut() {
            Some((_, run)) if rank.sum() as usize % MEAN_PART >= size(&row) => run.push(row),
            Some(_) => runs.push((row.0.clone(), vec![row])),
            None => runs.push((Vec::new(), vec![row])),
        }
    }
    runs
}
