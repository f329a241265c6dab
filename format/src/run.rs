//! Numbered pieces of bytes as one value, since LMDB would leave much of its pages empty between them.
//!
//! First come the offsets at which each piece begins and the last ends, and then the pieces.

const OFFSET_SIZE: usize = size_of::<u32>();

#[derive(Clone, Copy)]
pub(crate) struct Run<'a>(pub(crate) &'a [u8]);

impl<'a> Run<'a> {
    pub(crate) fn join(pieces: &[Vec<u8>]) -> Vec<u8> {
        let offsets = offsets(OFFSET_SIZE * (pieces.len() + 1), pieces);
        [offsets, pieces.concat()].concat()
    }

    pub(crate) fn piece(self, number: usize) -> Option<&'a [u8]> {
        self.0.get(Offsets::new(self.0).range(number)?)
    }
}

/// Where each of `pieces` begins if they follow each other from `start`, and where the last ends.
pub(crate) fn offsets(start: usize, pieces: &[Vec<u8>]) -> Vec<u8> {
    let ends = pieces.iter().scan(start, |end, piece| {
        *end += piece.len();
        Some(*end)
    });
    std::iter::once(start).chain(ends).flat_map(|offset| (offset as u32).to_le_bytes()).collect()
}

/// Reads what [`offsets`] wrote.
#[derive(Clone, Copy)]
pub(crate) struct Offsets<'a>(&'a [[u8; OFFSET_SIZE]]);

impl<'a> Offsets<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.as_chunks().0)
    }

    pub(crate) fn range(self, number: usize) -> Option<std::ops::Range<usize>> {
        let [start, end] = self.0.get(number..)?.first_chunk()?.map(read);
        Some(start..end)
    }

    /// The first that is not below `offset`.
    pub(crate) fn first_from(self, offset: usize) -> Option<usize> {
        self.0.get(self.0.partition_point(|it| read(*it) < offset)).copied().map(read)
    }
}

fn read(offset: [u8; OFFSET_SIZE]) -> usize {
    u32::from_le_bytes(offset) as usize
}
