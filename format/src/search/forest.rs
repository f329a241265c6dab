//! An arroy forest over the signs of a segment's rows, whose items are file numbers.

use std::io;
use std::path::Path;

use arroy::distances::BinaryQuantizedCosine;
use heed::CommitOrAbort;
use heed::types::Bytes;
use rand::SeedableRng;
use rand::rngs::StdRng;
use roaring::RoaringBitmap;

use super::row::Row;
use crate::blob::lmdb;
use crate::{Blob, Result, Role, Store, Table, Tables};

/// arroy's own keys and values.
const FOREST: Table<[u8]> = Table::new(Role::VECTORS, "forest");

const TREES: usize = 8;
const LEAF_SIZE: usize = 32;
const SEED: u64 = 1;

type BuildError = Box<dyn std::error::Error + Send + Sync>;

/// arroy writes in its own order and leaves free pages, so the forest grows in a scratch file and
/// only its rows are kept.
pub(super) fn write(rows: &[Row<'_>], store: &Store) -> Result<Tables> {
    let draft = store.draft();
    // arroy numbers its nodes in the order in which threads reach them, so it gets one thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    let tables =
        pool.map_err(BuildError::from).and_then(|pool| pool.install(|| grow(rows, &draft)));
    std::fs::remove_file(&draft).ok();
    tables.map_err(|cause| store.failed(io::Error::other(cause)))
}

fn grow(rows: &[Row<'_>], path: &Path) -> Result<Tables, BuildError> {
    let mut tables = Tables::default();
    let Some(first) = rows.first() else { return Ok(tables) };
    // Far more than a row takes in all the trees, with the pages that arroy frees on its way.
    let env = lmdb::create_env(path, rows.len() * (first.values.len() + 1024) * 4)?;
    let database: arroy::Database<BinaryQuantizedCosine> = env
        .create_databases_and_commit(env.write_txn()?, |creator, txn| {
            creator.create_database(txn, Some(FOREST.name)).map(CommitOrAbort::<_, ()>::Commit)
        })?
        .unwrap_commit();

    let mut txn = env.write_txn()?;
    let mut writer = arroy::Writer::new(database, 0, first.values.len());
    writer.set_tmpdir(path.parent().unwrap_or(path));
    for row in rows {
        writer.add_item(&mut txn, row.file, &signs(row.values))?;
    }
    let mut random = StdRng::seed_from_u64(SEED);
    writer.builder(&mut random).n_trees(TREES).split_after(LEAF_SIZE).build(&mut txn)?;

    for node in database.remap_types::<Bytes, Bytes>().iter(&txn)? {
        let (key, value) = node?;
        tables.put_bytes(&FOREST, key, value.to_vec());
    }
    Ok(tables)
}

pub(super) fn near(
    blob: &Blob,
    query: &[u8],
    count: usize,
    files: &RoaringBitmap,
) -> Option<Vec<u32>> {
    let file = blob.file()?;
    let database = file.database(FOREST.name)?.remap_types();
    let txn = file.read_txn().ok()?;
    let reader = arroy::Reader::<BinaryQuantizedCosine>::open(&txn, 0, database).ok()?;
    let query = signs(query);
    let found = reader.nns(count).candidates(files).by_vector(&txn, &query).ok()?;
    Some(found.into_iter().map(|(file, _)| file).collect())
}

fn signs(values: &[u8]) -> Vec<f32> {
    values.iter().map(|value| if value.cast_signed() < 0 { -1.0 } else { 1.0 }).collect()
}
