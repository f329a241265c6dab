//! Tables whose rows are compressed a few at a time.
//!
//! The facts of neighbouring files repeat the same long names. This stores them in a third of the
//! room, which is also a third to verify, and a row still unpacks in some microseconds.
//!
//! The table is one [`Run`]. Its first piece tells where each row would lie if all were joined. Each
//! further piece is a zstd frame of the rows that would begin in one stretch of [`STRETCH`] bytes.

use std::cell::RefCell;

use zstd::bulk::Compressor;
use zstd::zstd_safe::{self, DCtx};

use crate::run::{self, Offsets, Run};
use crate::{Blob, Record, Result, Role, Table, Tables, encode};

/// It is not stored, so another value makes another format.
const STRETCH: usize = 4 << 10;
const ZSTD_LEVEL: i32 = 3;
/// Format 1 has a key for each row, and compresses it against the table's sample.
const SAMPLES: Table<[u8]> = Table::new(Role::FACTS, "samples");

thread_local! {
    static UNPACKER: RefCell<Unpacker> = RefCell::default();
}

pub(crate) fn write<'a, V: Record + Default + PartialEq + 'a>(
    tables: &mut Tables,
    table: &Table<V>,
    values: impl Iterator<Item = &'a V>,
) {
    let row = |value: &V| if *value == V::default() { Vec::new() } else { encode(value) };
    let rows = Vec::from_iter(values.map(row));
    if rows.iter().all(Vec::is_empty) {
        return;
    }
    let (mut stretches, mut start) = (Vec::<Vec<u8>>::new(), 0);
    for row in &rows {
        stretches.resize_with(start / STRETCH + 1, Vec::new);
        stretches[start / STRETCH].extend(row);
        start += row.len();
    }
    let mut compressor = Compressor::new(ZSTD_LEVEL).expect("the level is valid");
    let frames = stretches.iter().map(|rows| match &rows[..] {
        [] => Vec::new(),
        rows => compressor.compress(rows).expect("compressing into memory cannot fail"),
    });
    let pieces = Vec::from_iter(std::iter::once(run::offsets(0, &rows)).chain(frames));
    tables.put_bytes(&as_bytes(table), "", Run::join(&pieces));
}

pub(crate) fn read<V: Record + Default>(blob: &Blob, table: &Table<V>, number: u32) -> Result<V> {
    let Some(run) = blob.bytes(&as_bytes(table), "")?.map(Run) else {
        return read_format_1(blob, table, number);
    };
    let missing = || table.unreadable("no such row");
    let offsets = Offsets::new(run.piece(0).ok_or_else(missing)?);
    let row = offsets.range(number as usize).ok_or_else(missing)?;
    if row.is_empty() {
        return Ok(V::default());
    }
    let stretch = row.start / STRETCH;
    let frame = run.piece(1 + stretch).ok_or_else(missing)?;
    let first = offsets.first_from(stretch * STRETCH).ok_or_else(missing)?;
    UNPACKER.with_borrow_mut(|unpacker| {
        let rows = unpacker.stretch(frame).map_err(|cause| table.unreadable(cause))?;
        let row = rows.get(row.start.wrapping_sub(first)..row.end.wrapping_sub(first));
        table.decode(row.ok_or_else(missing)?)
    })
}

fn read_format_1<V: Record + Default>(blob: &Blob, table: &Table<V>, number: u32) -> Result<V> {
    let Some(frame) = blob.bytes(&as_bytes(table), number.to_be_bytes())? else {
        return Ok(V::default());
    };
    let sample = blob.bytes(&SAMPLES, table.name)?.unwrap_or_default();
    UNPACKER.with_borrow_mut(|unpacker| {
        table.decode(unpacker.unpack(frame, sample).map_err(|cause| table.unreadable(cause))?)
    })
}

fn as_bytes<V>(table: &Table<V>) -> Table<[u8]> {
    Table::new(table.role, table.name)
}

#[derive(Default)]
struct Unpacker {
    context: DCtx<'static>,
    /// The stretch that `rows` is of, if it is of one.
    frame: Vec<u8>,
    rows: Vec<u8>,
}

impl Unpacker {
    /// Keeps the last, since a reader of many files asks for their rows in order.
    fn stretch(&mut self, frame: &[u8]) -> Result<&[u8], String> {
        if self.frame != frame {
            self.unpack(frame, &[])?;
            self.frame = frame.to_owned();
        }
        Ok(&self.rows)
    }

    fn unpack(&mut self, frame: &[u8], dictionary: &[u8]) -> Result<&[u8], String> {
        let size = zstd_safe::get_frame_content_size(frame).ok().flatten().unwrap_or(0);
        (self.frame, self.rows) = Default::default();
        self.rows.try_reserve_exact(size as usize).map_err(|cause| cause.to_string())?;
        let unpacked = self.context.decompress_using_dict(&mut self.rows, frame, dictionary);
        unpacked.map_err(zstd_safe::get_error_name)?;
        Ok(&self.rows)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::blob::Storage;

    const TEXTS: Table<String> = Table::new(Role::FACTS, "texts");

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn each_row_comes_back(lengths in vec(prop_oneof![Just(0), 0..STRETCH / 2, 0..3 * STRETCH], 0..12)) {
            let rows = Vec::from_iter(('a'..).zip(lengths).map(|(it, length)| it.to_string().repeat(length)));
            let mut tables = Tables::default();
            write(&mut tables, &TEXTS, rows.iter());
            let blob = Blob(Storage::Memory(tables.into_sorted().collect()));
            for (number, row) in rows.iter().enumerate().rev() {
                prop_assert_eq!(&read(&blob, &TEXTS, number as u32).unwrap(), row);
            }
        }
    }
}
