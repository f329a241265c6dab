//! One LMDB file: written once in a single transaction, and then only read.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Once;

use heed::types::{Bytes, Str};
use heed::{CommitOrAbort, Env, EnvFlags, EnvOpenOptions, PutFlags, RoTxn, WithoutTls};

use crate::{Error, Result, Tables};

/// Room for the tables' roots, even where pages are 64 KiB.
const MIN_WRITE_MAP_SIZE: usize = 16 << 20;
const MAX_TABLES: u32 = 128;
/// A multiple of every platform's page size.
const MAP_GRAIN: u64 = 1 << 16;

pub(crate) type Database = heed::Database<'static, Bytes, Bytes>;

pub(crate) struct Lmdb {
    env: Env<WithoutTls>,
    pub(super) databases: BTreeMap<String, Database>,
}

impl Lmdb {
    pub(super) fn rows(&self, table: &str, prefix: &[u8]) -> Result<Vec<(&[u8], &[u8])>> {
        let Some(database) = self.database(table) else { return Ok(Vec::new()) };
        let txn = self.read_txn()?;
        let keep = |row: heed::Result<(&[u8], &[u8])>| {
            let (key, value) = row?;
            // SAFETY: both were read from this blob.
            Ok(unsafe { (self.keep(key), self.keep(value)) })
        };
        match prefix {
            [] => database.iter(&txn)?.map(keep).collect(),
            prefix => database.prefix_iter(&txn, prefix)?.map(keep).collect(),
        }
    }

    pub(super) fn get(&self, table: &str, key: &[u8]) -> Result<Option<&[u8]>> {
        let Some(database) = self.database(table) else { return Ok(None) };
        let txn = self.read_txn()?;
        // SAFETY: the value was read from this blob.
        Ok(database.get(&txn, key)?.map(|value| unsafe { self.keep(value) }))
    }

    /// Lets bytes outlive the transaction that found them. They lie in the map, which lasts as
    /// long as `self`, and LMDB moves data only for a writer, which a blob never has.
    ///
    /// # Safety
    /// `bytes` must have been read from this blob.
    unsafe fn keep<'a>(&'a self, bytes: &[u8]) -> &'a [u8] {
        // SAFETY: see above.
        unsafe { std::slice::from_raw_parts(bytes.as_ptr(), bytes.len()) }
    }

    pub(crate) fn database(&self, table: &str) -> Option<Database> {
        self.databases.get(table).copied()
    }

    pub(crate) fn read_txn(&self) -> Result<RoTxn<'_, WithoutTls>> {
        Ok(self.env.read_txn()?)
    }

    /// The file must have matched its checksum.
    pub(crate) fn open(path: &Path, size: u64) -> Result<Self> {
        // An open blob holds a file, and a shop has more blobs than the usual soft limit allows.
        static RAISE_LIMIT: Once = Once::new();
        RAISE_LIMIT.call_once(|| drop(rlimit::increase_nofile_limit(u64::MAX)));
        // The last user of the same path may still be closing it.
        if let Some(closing) = path.canonicalize().ok().and_then(heed::env_closing_event) {
            closing.wait();
        }
        let mut options = EnvOpenOptions::new().read_txn_without_tls();
        options.max_dbs(MAX_TABLES).map_size(size.next_multiple_of(MAP_GRAIN) as usize);
        // SAFETY: the file has just matched its checksum, and needs no lock because nothing writes
        // to it: a blob is named by its content, and is only ever replaced or unlinked.
        let env = unsafe {
            options.flags(EnvFlags::READ_ONLY | EnvFlags::NO_LOCK | EnvFlags::NO_SUB_DIR).open(path)
        }
        .map_err(|cause| Error::reading(path)(into_io(cause)))?;

        let mut databases = BTreeMap::new();
        let names = open_database(&env, None)?.map(|main| main.remap_key_type::<Str>());
        let txn = env.read_txn()?;
        let names: Vec<String> = match names {
            Some(names) => {
                names.iter(&txn)?.map(|row| Ok(row?.0.to_owned())).collect::<Result<_>>()?
            }
            None => Vec::new(),
        };
        drop(txn);
        for name in names {
            databases.extend(open_database(&env, Some(&name))?.map(|database| (name, database)));
        }
        Ok(Self { env, databases })
    }
}

fn open_database(env: &Env<WithoutTls>, name: Option<&str>) -> heed::Result<Option<Database>> {
    let opened = env.open_databases_and_commit(env.read_txn()?, |opener, txn| {
        opener.open_database::<Bytes, Bytes>(txn, name).map(CommitOrAbort::<_, ()>::Commit)
    })?;
    Ok(opened.unwrap_commit())
}

/// Opens a new LMDB file at `path`, which no one else may know of, for rows of `size` bytes.
///
/// The map is only address space, but `ulimit -v` counts that. A row can leave half of its page
/// empty, and the tree needs its branches. LMDB records the map's size in the file, so it must
/// follow from the content alone.
pub(crate) fn create_env(path: &Path, size: usize) -> heed::Result<Env<WithoutTls>> {
    // LMDB would create it for its owner alone, whatever the umask, and servers run as other users.
    std::fs::File::create_new(path)?;
    let mut options = EnvOpenOptions::new().read_txn_without_tls();
    let map_size = (MIN_WRITE_MAP_SIZE + 3 * size).next_multiple_of(MAP_GRAIN as usize);
    options.max_dbs(MAX_TABLES).map_size(map_size);
    // SAFETY: the file is this thread's alone until it is closed, and the store syncs it before
    // it gets its name.
    unsafe {
        options.flags(EnvFlags::NO_LOCK | EnvFlags::NO_SUB_DIR | EnvFlags::NO_SYNC).open(path)
    }
}

/// Writes `tables` to a new file. Equal tables give equal bytes.
pub(crate) fn write(path: &Path, tables: Tables) -> heed::Result<()> {
    const ROW_HEADER_SIZE: usize = 12;
    let tables = Vec::from_iter(tables.into_sorted());
    let rows = tables.iter().flat_map(|(_, rows)| rows);
    let size = rows.map(|(key, value)| ROW_HEADER_SIZE + key.len() + value.len()).sum();
    let env = create_env(path, size)?;
    env.create_databases_and_commit(env.write_txn()?, |creator, txn| {
        for (name, rows) in tables {
            let database = creator.create_database::<Bytes, Bytes>(txn, Some(name))?;
            for (key, value) in rows {
                database.put_with_flags(txn, PutFlags::APPEND, &key, &value)?;
            }
        }
        heed::Result::Ok(CommitOrAbort::<(), ()>::Commit(()))
    })?;
    Ok(())
}

pub(crate) fn into_io(cause: heed::Error) -> io::Error {
    match cause {
        heed::Error::Io(cause) => cause,
        other => io::Error::other(other),
    }
}
