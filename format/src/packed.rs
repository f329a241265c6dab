//! Tables whose rows are compressed one by one, against a sample of the table's other rows.
//!
//! The facts of neighbouring files repeat the same long names. This stores them in a third of the
//! room, which is also a third to verify, and a row still unpacks alone in a few microseconds.

use std::cell::RefCell;

use zstd::bulk::Compressor;
use zstd::zstd_safe::{self, DCtx};

use crate::{Blob, Record, Result, Role, Table, Tables, encode};

/// The sample of each packed table, by the table's name.
const SAMPLES: Table<[u8]> = Table::new(Role::FACTS, "samples");
const SAMPLE_ROWS: usize = 64;
const SAMPLE_BYTES_PER_ROW: usize = 768;
const OFFSET_SIZE: usize = size_of::<u32>();
const ZSTD_LEVEL: i32 = 3;

thread_local! {
    static CONTEXT: RefCell<DCtx<'static>> = RefCell::new(DCtx::create());
}

/// Stores the values as one run, since LMDB would leave much of its pages empty between them: first
/// where each begins and where the last ends, and then all that are not empty.
pub(crate) fn write<'a, V: Record + Default + PartialEq + 'a>(
    tables: &mut Tables,
    table: &Table<V>,
    values: impl ExactSizeIterator<Item = &'a V>,
) {
    let count = values.len();
    let filled = values.enumerate().filter(|(_, value)| **value != V::default());
    let rows: Vec<_> = filled.map(|(number, value)| (number, encode(value))).collect();
    if rows.is_empty() {
        return;
    }
    let sampled = rows.iter().step_by(rows.len().div_ceil(SAMPLE_ROWS));
    let sample: Vec<u8> =
        sampled.flat_map(|(_, row)| row.iter().take(SAMPLE_BYTES_PER_ROW)).copied().collect();
    let mut compressor =
        Compressor::with_dictionary(ZSTD_LEVEL, &sample).expect("any bytes make a dictionary");
    let (mut run, mut rows) = (vec![0; OFFSET_SIZE * (count + 1)], rows.iter().peekable());
    for number in 0..=count {
        let offset = (run.len() as u32).to_le_bytes();
        run[OFFSET_SIZE * number..][..OFFSET_SIZE].copy_from_slice(&offset);
        if let Some((_, row)) = rows.next_if(|(own, _)| *own == number) {
            run.extend(compressor.compress(row).expect("compressing into memory cannot fail"));
        }
    }
    tables.put_bytes(&as_bytes(table), "", run);
    tables.put_bytes(&SAMPLES, table.name, sample);
}

pub(crate) fn read<V: Record + Default>(blob: &Blob, table: &Table<V>, number: u32) -> Result<V> {
    let packed = match blob.bytes(&as_bytes(table), "")? {
        Some(run) => row(run, number as usize).ok_or_else(|| table.unreadable("no such row"))?,
        // Format 1 has a key for each row.
        None => blob.bytes(&as_bytes(table), number.to_be_bytes())?.unwrap_or_default(),
    };
    if packed.is_empty() {
        return Ok(V::default());
    }
    let sample = blob.bytes(&SAMPLES, table.name)?.unwrap_or_default();
    let size = zstd_safe::get_frame_content_size(packed).ok().flatten();
    let mut row = Vec::new();
    row.try_reserve_exact(size.unwrap_or(0) as usize).map_err(|cause| table.unreadable(cause))?;
    CONTEXT
        .with_borrow_mut(|context| context.decompress_using_dict(&mut row, packed, sample))
        .map_err(|code| table.unreadable(zstd_safe::get_error_name(code)))?;
    table.decode(&row)
}

fn row(run: &[u8], number: usize) -> Option<&[u8]> {
    let offsets = run.as_chunks::<OFFSET_SIZE>().0.get(number..)?.first_chunk()?;
    let [start, end] = offsets.map(|offset| u32::from_le_bytes(offset) as usize);
    run.get(start..end)
}

fn as_bytes<V>(table: &Table<V>) -> Table<[u8]> {
    Table::new(table.role, table.name)
}
