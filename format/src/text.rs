//! Source text in compressed blocks, with a filter for each block that lets a search skip it.

use std::ops::Range;

use rayon::prelude::*;

use crate::records::file::File;
use crate::run::Run;
use crate::segment::block_ranges;
use crate::{FileRef, Result, Role, Segment, Table, Tables};

/// Whole files, joined and compressed, as a [`Run`] of blocks. Format 1 has a key for each block.
const BLOCKS: Table<[u8]> = Table::new(Role::TEXT, "blocks");
/// The blocks' filters, one after another.
const FILTERS: Table<[u8]> = Table::new(Role::GRAMS, "filters");

const ZSTD_LEVEL: i32 = 5;
const FILTER_BYTES: usize = 8 << 10;
/// Nearly every block holds nearly every common trigram, so the filter takes longer runs.
const GRAM_LENGTHS: [usize; 2] = [4, 6];

/// The text blob of a segment. `texts[n]` is the text of `files[n]`.
pub fn text_tables(files: &[File], texts: &[&str]) -> Tables {
    let pack = |block: String| {
        let packed = zstd::bulk::compress(block.as_bytes(), ZSTD_LEVEL);
        packed.expect("compressing into memory cannot fail")
    };
    let mut tables = Tables::default();
    tables.put_bytes(&BLOCKS, "", Run::join(&each_block(files, texts, pack)));
    tables
}

/// The grams blob of the same, without which a search reads every block.
pub fn grams_tables(files: &[File], texts: &[&str]) -> Tables {
    let mut tables = Tables::default();
    tables.put_bytes(&FILTERS, "", each_block(files, texts, |block| filter(&block)).concat());
    tables
}

fn each_block(files: &[File], texts: &[&str], make: fn(String) -> Vec<u8>) -> Vec<Vec<u8>> {
    block_ranges(files).into_par_iter().map(|range| make(texts[range].concat())).collect()
}

fn filter(text: &str) -> Vec<u8> {
    // A search that ignores case takes these two for `s` and `k`, so their blocks pass everything.
    if text.contains("\u{17f}") || text.contains("\u{212a}") {
        return vec![0xff; FILTER_BYTES];
    }
    let mut bits = vec![0; FILTER_BYTES];
    for_each_gram(text.as_bytes(), |bit| bits[usize::from(bit >> 3)] |= 1 << (bit & 7));
    bits
}

/// Hashes each run of bytes of each of the [`GRAM_LENGTHS`], without regard to ASCII case.
fn for_each_gram(text: &[u8], mut visit: impl FnMut(u16)) {
    let mut window = 0u64;
    for (index, byte) in text.iter().enumerate() {
        window = window << 8 | u64::from(byte.to_ascii_lowercase());
        for length in GRAM_LENGTHS {
            if index + 1 >= length {
                let gram = window & (u64::MAX >> (64 - 8 * length));
                visit((gram.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u16);
            }
        }
    }
}

/// A literal, prepared for asking blocks whether they may hold it.
#[derive(Debug, Clone)]
pub struct Needle(Vec<u16>);

impl Needle {
    /// Gives `None` for a literal that is too short to rule out any block.
    pub fn new(literal: &[u8]) -> Option<Self> {
        let mut bits = Vec::new();
        for_each_gram(literal, |bit| bits.push(bit));
        (!bits.is_empty()).then_some(Self(bits))
    }

    fn passes(&self, filter: &[u8]) -> bool {
        self.0.iter().all(|bit| filter[usize::from(bit >> 3)] & 1 << (bit & 7) != 0)
    }
}

/// A few neighbouring files that are stored together.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    segment: &'a Segment,
    number: usize,
    files: &'a [File],
    first_file: usize,
    filter: Option<&'a [u8]>,
}

impl Segment {
    pub fn blocks(&self) -> Result<impl Iterator<Item = Block<'_>>> {
        let grams = self.has(Role::GRAMS).then(|| self.blob(Role::GRAMS)?.bytes(&FILTERS, ""));
        let mut filters =
            grams.transpose()?.flatten().unwrap_or_default().chunks_exact(FILTER_BYTES);
        Ok(self
            .blocks_without_filters()?
            .map(move |block| Block { filter: filters.next(), ..block }))
    }

    fn blocks_without_filters(&self) -> Result<impl Iterator<Item = Block<'_>>> {
        let listing = self.listing()?;
        Ok(listing.blocks.iter().enumerate().map(move |(number, range)| Block {
            segment: self,
            number,
            files: &listing.files[range.clone()],
            first_file: range.start,
            filter: None,
        }))
    }
}

impl<'a> Block<'a> {
    /// `false` means that no file here holds the literal, in any case of its ASCII letters.
    pub fn may_hold(&self, needle: &Needle) -> bool {
        self.filter.is_none_or(|filter| needle.passes(filter))
    }

    /// Each file, with where it lies in [`Self::text`].
    pub fn files(&self) -> impl Iterator<Item = (FileRef<'a>, Range<usize>)> + use<'a> {
        let (segment, mut end) = (self.segment, 0);
        (self.first_file as u32..).zip(self.files).map(move |(number, file)| {
            let start = end;
            end += file.size as usize;
            (FileRef::new(segment, number, file), start..end)
        })
    }

    pub fn text(&self) -> Result<String> {
        let size = self.files.iter().map(|file| file.size as usize).sum();
        let blob = self.segment.blob(Role::TEXT)?;
        let packed = match blob.bytes(&BLOCKS, "")? {
            Some(run) => Run(run).piece(self.number),
            None => blob.bytes(&BLOCKS, (self.number as u32).to_be_bytes())?,
        };
        let bytes = zstd::bulk::decompress(packed.unwrap_or_default(), size)
            .map_err(|cause| BLOCKS.unreadable(cause))?;
        let text = String::from_utf8(bytes).map_err(|cause| BLOCKS.unreadable(cause))?;
        if self.files().all(|(_, range)| text.get(range).is_some()) {
            Ok(text)
        } else {
            Err(BLOCKS.unreadable("the block does not fit its files"))
        }
    }
}

impl FileRef<'_> {
    /// The stored text: UTF-8, without a byte order mark, with its line ends as they were.
    pub fn text(self) -> Result<String> {
        let number = self.number as usize;
        let mut blocks = self.segment.blocks_without_filters()?;
        let block = blocks.find(|block| number < block.first_file + block.files.len());
        let found =
            block.and_then(|block| Some((block, block.files().nth(number - block.first_file)?.1)));
        let (block, range) = found.ok_or_else(|| BLOCKS.unreadable("no block holds the file"))?;
        Ok(block.text()?[range].to_owned())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_filter_passes_every_part_of_its_text(before in ".*", part in ".{4,20}", after in ".*") {
            let filter = filter(&format!("{before}{part}{after}"));
            let needle = Needle::new(part.to_ascii_uppercase().as_bytes()).unwrap();
            prop_assert!(needle.passes(&filter));
        }
    }

    #[test]
    fn a_filter_rules_out_an_absent_literal() {
        let filter = filter("the gate is closed, and the postcode is known");
        assert!(!Needle::new(b"gate_code").unwrap().passes(&filter));
        assert!(Needle::new(b"gat").is_none());
    }
}
