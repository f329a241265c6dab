//! Times the exact scan against one arroy forest, over more and more rows.
//!
//!     cargo run --release --example vector_search SNAPSHOT EMPTY_FOLDER
//!
//! Every so many of the snapshot's rows are kept out as queries. Where the rest are too few, they
//! are repeated with a little noise.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use itertools::Itertools;
use magesnap_format::manifest::SegmentEntry;
use magesnap_format::search::vectors::{self, Row, VectorIndex};
use magesnap_format::{Role, Scope, Segment, Snapshot, Store};
use magesnap_models::similarity::dot_products;

const SIZES: [usize; 5] = [2_000, 8_000, 20_000, 80_000, 240_000];
const QUERIES: usize = 50;
/// Recall is that of the best few, among the many that the forest is asked for.
const BEST: usize = 10;
const ASKED: [usize; 2] = [24, 300];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = std::env::args().skip(1).collect_tuple();
    let (snapshot, scratch) = arguments.ok_or("usage: vector_search SNAPSHOT EMPTY_FOLDER")?;
    let (snapshot, store) = (Snapshot::open(snapshot.as_ref())?, Store::lock(Path::new(&scratch))?);
    let rows = snapshot.gather(Scope::Production, |segment| {
        Ok(segment.vectors()?.into_iter().flat_map(VectorIndex::rows))
    })?;
    if rows.len() < 2 * QUERIES {
        return Err("the snapshot has too few vectors".into());
    }
    let step = rows.len() / QUERIES;
    let queries = rows.iter().step_by(step).map(|row| row.values).collect_vec();
    let rows = rows.chunks(step).flat_map(|rows| &rows[1..]).collect_vec();

    println!("   rows  asked  scan ms  forest ms  recall");
    for size in SIZES {
        let sources = (0..size).map(|number| rows[number * rows.len() / size]).collect_vec();
        let mut seed = 1;
        let values = sources.iter().map(|row| match size > rows.len() {
            true => row.values.iter().map(|value| blurred(*value, &mut seed)).collect(),
            false => row.values.to_vec(),
        });
        let values: Vec<Vec<u8>> = values.collect();
        let made = (0..).zip(&sources).zip(&values);
        let made = made.map(|((file, row), values)| Row { file, values, ..**row }).collect_vec();
        let blobs = vec![store.add_tables(Role::VECTORS, vectors::write(&made, &store)?)?];
        let entry = SegmentEntry { blobs, ..snapshot.manifest().segments[0].clone() };
        let segment = Segment::new(store.dir(), entry);
        compare(segment.vectors()?.ok_or("the vectors were not stored")?, &queries);
    }
    Ok(())
}

fn compare(index: VectorIndex<'_>, queries: &[&[u8]]) {
    let rows = index.row_count();
    let (scan_ms, exact) = timed(queries, |query| {
        let products = index.heads().zip(dot_products(query, index.matrix()));
        let scored = products.map(|((file, scale), product)| (file, product as f32 * scale));
        scored.k_largest_by(BEST, |a, b| a.1.total_cmp(&b.1)).map(|(file, _)| file).collect()
    });
    for asked in ASKED {
        let (forest_ms, near) =
            timed(queries, |query| index.near(query, asked, 0..rows as u32).unwrap_or_default());
        let pairs = exact.iter().zip(&near);
        let found = pairs.flat_map(|(exact, near)| exact.iter().filter(|file| near.contains(file)));
        let recall = found.count() as f64 / (BEST * queries.len()) as f64;
        println!("{rows:>7}{asked:>7}{scan_ms:>9.2}{forest_ms:>11.2}{recall:>8.2}");
    }
}

/// The median of each query's best time in three runs, which other work on the machine hardly moves.
fn timed(queries: &[&[u8]], search: impl Fn(&[u8]) -> Vec<u32>) -> (f64, Vec<Vec<u32>>) {
    let once = |query| {
        let started = Instant::now();
        black_box(search(query));
        started.elapsed()
    };
    let times = queries.iter().map(|query| once(query).min(once(query)).min(once(query)));
    let median = times.sorted().nth(queries.len() / 2).unwrap_or_default();
    (median.as_secs_f64() * 1000.0, queries.iter().map(|query| search(query)).collect())
}

/// Adds up to 32 either way, from a linear congruential generator.
fn blurred(value: u8, seed: &mut u32) -> u8 {
    *seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    value.cast_signed().saturating_add((seed.cast_signed() >> 26) as i8).cast_unsigned()
}
