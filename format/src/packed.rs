//! Tables whose rows are compressed one by one, against a sample of the table's other rows.
//!
//! The facts of neighbouring files repeat the same long names. This stores them in a third of the
//! room, which is also a third to verify, and a row still unpacks alone in a few microseconds.

use std::cell::RefCell;

use zstd::bulk::Compressor;
use zstd::zstd_safe::{self, DCtx};

use crate::{Record, Result, Role, Table, Tables, encode};

/// The sample of each packed table, by the table's name.
const SAMPLES: Table<[u8]> = Table::new(Role::FACTS, "samples");
const SAMPLE_ROWS: usize = 64;
const SAMPLE_BYTES_PER_ROW: usize = 768;
const ZSTD_LEVEL: i32 = 3;

thread_local! {
    static CONTEXT: RefCell<DCtx<'static>> = RefCell::new(DCtx::create());
}

/// Stores each value that is not empty under its position.
pub(crate) fn write<'a, V: Record + Default + PartialEq + 'a>(
    tables: &mut Tables,
    table: &Table<V>,
    values: impl Iterator<Item = &'a V>,
) {
    let filled = (0_u32..).zip(values).filter(|(_, value)| **value != V::default());
    let rows: Vec<_> = filled.map(|(number, value)| (number, encode(value))).collect();
    if rows.is_empty() {
        return;
    }
    let sampled = rows.iter().step_by(rows.len().div_ceil(SAMPLE_ROWS));
    let sample: Vec<u8> =
        sampled.flat_map(|(_, row)| row.iter().take(SAMPLE_BYTES_PER_ROW)).copied().collect();
    let mut compressor =
        Compressor::with_dictionary(ZSTD_LEVEL, &sample).expect("any bytes make a dictionary");
    for (number, row) in rows {
        let packed = compressor.compress(&row).expect("compressing into memory cannot fail");
        tables.put_bytes(&as_bytes(table), number.to_be_bytes(), packed);
    }
    tables.put_bytes(&SAMPLES, table.name, sample);
}

/// `bytes` gives a row of the blob by its key.
pub(crate) fn read<'b, V: Record + Default>(
    bytes: impl Fn(&Table<[u8]>, &[u8]) -> Result<Option<&'b [u8]>>,
    table: &Table<V>,
    number: u32,
) -> Result<V> {
    let Some(packed) = bytes(&as_bytes(table), &number.to_be_bytes())? else {
        return Ok(V::default());
    };
    let sample = bytes(&SAMPLES, table.name.as_bytes())?.unwrap_or_default();
    let size = zstd_safe::get_frame_content_size(packed).ok().flatten();
    let mut row = Vec::new();
    row.try_reserve_exact(size.unwrap_or(0) as usize).map_err(|cause| table.unreadable(cause))?;
    CONTEXT
        .with_borrow_mut(|context| context.decompress_using_dict(&mut row, packed, sample))
        .map_err(|code| table.unreadable(zstd_safe::get_error_name(code)))?;
    table.decode(&row)
}

fn as_bytes<V>(table: &Table<V>) -> Table<[u8]> {
    Table::new(table.role, table.name)
}
