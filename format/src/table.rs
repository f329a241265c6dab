//! Typed names for the tables in a blob, and their content on its way to disk.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;

use crate::{Error, Result};

/// What a blob is for. A question verifies only the blobs whose tables it reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Role(pub &'static str);

impl Role {
    // Each segment has one blob of each of these roles.
    pub const FILES: Self = Self("files");
    pub const FACTS: Self = Self("facts");
    pub const TEXT: Self = Self("text");
    pub const GRAMS: Self = Self("grams");
    pub const TERMS: Self = Self("terms");
    pub const VECTORS: Self = Self("vectors");

    /// The linked blob of what the walk found. Other linked roles stand beside their tables.
    pub const SHOP: Self = Self("shop");

    // These two are plain files.
    pub const MODEL: Self = Self("model");
    pub const TOKENIZER: Self = Self("tokenizer");
}

/// A value that is stored as CBOR.
pub trait Record: minicbor::Encode<()> + for<'b> minicbor::Decode<'b, ()> {}

impl<T: minicbor::Encode<()> + for<'b> minicbor::Decode<'b, ()>> Record for T {}

pub fn encode(value: impl minicbor::Encode<()>) -> Vec<u8> {
    minicbor::to_vec(value).expect("encoding into memory cannot fail")
}

/// A named table of `V`: a [`Record`], or `[u8]` for bytes that are read in place.
#[derive(Debug)]
pub struct Table<V: ?Sized> {
    pub role: Role,
    pub name: &'static str,
    value: PhantomData<fn(&V)>,
}

impl<V: ?Sized> Table<V> {
    pub const fn new(role: Role, name: &'static str) -> Self {
        Self { role, name, value: PhantomData }
    }

    pub fn unreadable(&self, cause: impl ToString) -> Error {
        Error::BadRecord { table: self.name, cause: cause.to_string() }
    }
}

impl<V: Record> Table<V> {
    pub(crate) fn decode(&self, bytes: &[u8]) -> Result<V> {
        minicbor::decode(bytes).map_err(|cause| self.unreadable(cause))
    }
}

pub(crate) type Rows = Vec<(Vec<u8>, Vec<u8>)>;

/// The content of one blob, gathered in any order. Of two values for a key the later one stays.
#[derive(Debug, Default)]
pub struct Tables(BTreeMap<&'static str, Rows>);

impl Tables {
    pub fn put<V: Record>(&mut self, table: &Table<V>, key: impl AsRef<[u8]>, value: &V) {
        self.push(table.name, key.as_ref(), encode(value));
    }

    /// Fills a table that holds a single value.
    pub fn put_only<V: Record>(&mut self, table: &Table<V>, value: &V) {
        self.put(table, "", value);
    }

    pub fn put_bytes(&mut self, table: &Table<[u8]>, key: impl AsRef<[u8]>, value: Vec<u8>) {
        self.push(table.name, key.as_ref(), value);
    }

    pub(crate) fn of_rows(name: &'static str, rows: Rows) -> Self {
        Self(BTreeMap::from([(name, rows)]))
    }

    /// Takes in tables that were filled apart, on another thread for example.
    pub fn merge(&mut self, other: Self) {
        for (name, rows) in other.0 {
            self.0.entry(name).or_default().extend(rows);
        }
    }

    fn push(&mut self, name: &'static str, key: &[u8], value: Vec<u8>) {
        self.0.entry(name).or_default().push((stored_key(key).into_owned(), value));
    }

    /// Equal for tables that give equal blobs.
    pub(crate) fn digest(&mut self) -> String {
        self.sort();
        // BLAKE3 is many times faster on one long run than on many short ones.
        let mut all = Vec::new();
        let mut add = |bytes: &[u8]| {
            all.extend((bytes.len() as u64).to_le_bytes());
            all.extend(bytes);
        };
        for (name, rows) in &self.0 {
            add(format!("{name} {}", rows.len()).as_bytes());
            rows.iter().flat_map(|(key, value)| [key, value]).for_each(|bytes| add(bytes));
        }
        blake3::hash(&all).to_hex()[..32].to_owned()
    }

    pub(crate) fn into_sorted(mut self) -> impl Iterator<Item = (&'static str, Rows)> {
        self.sort();
        self.0.into_iter()
    }

    fn sort(&mut self) {
        for rows in self.0.values_mut().filter(|rows| !rows.is_sorted_by(|a, b| a.0 < b.0)) {
            rows.reverse();
            rows.sort_by(|a, b| a.0.cmp(&b.0));
            rows.dedup_by(|later, kept| later.0 == kept.0);
        }
    }
}

/// LMDB takes keys of 1 to 511 bytes. A longer key keeps its head, and its digest stands for the
/// rest. The empty key becomes a byte that no UTF-8 text holds.
pub(crate) fn stored_key(key: &[u8]) -> Cow<'_, [u8]> {
    const LONGEST: usize = 511;
    const HEAD: usize = LONGEST - blake3::OUT_LEN;
    match key.len() {
        0 => Cow::Borrowed(&[0xff]),
        1..LONGEST => Cow::Borrowed(key),
        _ => Cow::Owned([&key[..HEAD], blake3::hash(key).as_bytes()].concat()),
    }
}
