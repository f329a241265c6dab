//! The heads of a segment's types, which spare the linker from reading every class to relate them.

use crate::records::hierarchy::TypeHead;
use crate::{Result, Role, Segment, Table, Tables, encode};

/// All in one compressed row.
const TYPE_HEADS: Table<[u8]> = Table::new(Role::FACTS, "type_heads");
const ZSTD_LEVEL: i32 = 3;

pub fn write(tables: &mut Tables, heads: &[TypeHead]) {
    let packed = zstd::bulk::compress(&encode(heads), ZSTD_LEVEL);
    tables.put_bytes(&TYPE_HEADS, "", packed.expect("compressing into memory cannot fail"));
}

pub(crate) fn read(segment: &Segment) -> Result<Vec<TypeHead>> {
    let packed = segment.blob(Role::FACTS)?.bytes(&TYPE_HEADS, "")?.unwrap_or_default();
    let bytes = zstd::decode_all(packed).map_err(|cause| TYPE_HEADS.unreadable(cause))?;
    minicbor::decode(&bytes).map_err(|cause| TYPE_HEADS.unreadable(cause))
}
