//! The files of a segment that hold a name, by [`Index::key`](crate::records::facts::Index::key).
//!
//! The keys share long beginnings and endings, so they are stored as a finite state transducer.

use fst::{IntoStreamer, Map, Streamer};

use crate::{Blob, Result, Role, Table, Tables, encode};

/// A key's value is twice the number of its only file, or else one more than twice its list's offset.
const NAMES: Table<[u8]> = Table::new(Role::FACTS, "names");
/// Each number in a list counts from the one before, which most often makes it a single byte.
const LISTS: Table<[u8]> = Table::new(Role::FACTS, "name_lists");
/// Format 1 has a row for each key.
const ROWS: Table<Vec<u32>> = Table::new(Role::FACTS, "name_index");

/// `entries` are keys with a file's number, in any order and with any repeats.
pub fn write(tables: &mut Tables, mut entries: Vec<(Vec<u8>, u32)>) {
    entries.sort_unstable();
    entries.dedup();
    let mut lists = Vec::new();
    let values = entries.chunk_by(|a, b| a.0 == b.0).map(|same| match same {
        [(key, number)] => (key, 2 * u64::from(*number)),
        _ => {
            let offset = lists.len() as u64;
            let gaps = same.array_windows().map(|[(_, before), (_, number)]| number - before);
            lists.extend(encode(Vec::from_iter(std::iter::once(same[0].1).chain(gaps))));
            (&same[0].0, 2 * offset + 1)
        }
    });
    let names = Map::from_iter(values).expect("the keys are sorted and distinct");
    tables.put_bytes(&NAMES, "", names.into_fst().into_inner());
    tables.put_bytes(&LISTS, "", lists);
}

pub(crate) fn get(blob: &Blob, key: &[u8]) -> Result<Vec<u32>> {
    match names(blob)? {
        Some(names) => names.get(key).map_or(Ok(Vec::new()), |value| numbers(blob, value)),
        None => Ok(blob.get(&ROWS, key)?.unwrap_or_default()),
    }
}

/// The keys that start with `prefix`, in order, each with its files.
pub fn scan(blob: &Blob, prefix: &[u8]) -> Result<Vec<(Vec<u8>, Vec<u32>)>> {
    let Some(names) = names(blob)? else {
        let rows = blob.rows(&ROWS, prefix)?.into_iter();
        return rows.map(|(key, bytes)| Ok((key.to_owned(), ROWS.decode(bytes)?))).collect();
    };
    let (mut stream, mut found) = (names.range().ge(prefix).into_stream(), Vec::new());
    while let Some((key, value)) = stream.next().filter(|(key, _)| key.starts_with(prefix)) {
        found.push((key.to_owned(), numbers(blob, value)?));
    }
    Ok(found)
}

fn names(blob: &Blob) -> Result<Option<Map<&[u8]>>> {
    blob.bytes(&NAMES, "")?.map(Map::new).transpose().map_err(|cause| NAMES.unreadable(cause))
}

fn numbers(blob: &Blob, value: u64) -> Result<Vec<u32>> {
    if value.is_multiple_of(2) {
        return Ok(vec![(value / 2) as u32]);
    }
    let list = blob.bytes(&LISTS, "")?.and_then(|lists| lists.get((value / 2) as usize..));
    let gaps: Vec<u32> =
        minicbor::decode(list.unwrap_or_default()).map_err(|cause| LISTS.unreadable(cause))?;
    let numbers = gaps.into_iter().scan(0_u32, |number, gap| {
        *number = number.wrapping_add(gap);
        Some(*number)
    });
    Ok(numbers.collect())
}
