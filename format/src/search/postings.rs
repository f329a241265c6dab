//! Which files of a segment hold a term, how often and in which fields.
//!
//! Counts and lengths are raw, so that a segment depends on no other. The reader sums them.

use crate::{Result, Role, Segment, Table, Tables};

/// Eight bytes for each term, in order: the term, and where its list starts in [`LISTS`].
const DICTIONARY: Table<[u8]> = Table::new(Role::TERMS, "dictionary");
/// For each term the number of its files, and then for each file the step from the last one's
/// number, a byte with a bit for each field, and a byte for each count that is not zero. If those
/// counts are equal and below four, the two spare bits hold them instead.
const LISTS: Table<[u8]> = Table::new(Role::TERMS, "lists");
/// For each file, two bytes for the number of words in each field.
const LENGTHS: Table<[u8]> = Table::new(Role::TERMS, "lengths");

/// The parts of a file in which a word weighs differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    /// The name of the file, and of the classes in it.
    Name,
    /// Its folders and its component.
    Path,
    /// The names of its methods and XML elements.
    Symbols,
    Comments,
    /// What the shop shows or logs: messages and labels.
    Messages,
    Code,
}

pub const FIELDS: usize = Field::Code as usize + 1;

/// One term in one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Posting {
    pub file: u32,
    /// By [`Field`].
    pub counts: [u8; FIELDS],
}

/// All the terms of one file.
#[derive(Debug, Default)]
pub struct FileTerms {
    /// In any order, each term once, with its count in each field.
    pub counts: Vec<(u32, [u8; FIELDS])>,
    pub lengths: [u16; FIELDS],
}

/// The terms blob of a segment. `files[n]` belongs to the file of number `n`.
pub fn write(files: &[FileTerms]) -> Tables {
    use rayon::prelude::*;

    let mut postings = Vec::with_capacity(files.iter().map(|file| file.counts.len()).sum());
    for (file, terms) in (0..).zip(files) {
        postings
            .extend(terms.counts.iter().map(|&(term, counts)| (term, Posting { file, counts })));
    }
    postings.par_sort_unstable_by_key(|(term, posting)| (*term, posting.file));

    let (mut dictionary, mut lists) = (Vec::new(), Vec::new());
    for list in postings.chunk_by(|a, b| a.0 == b.0) {
        dictionary.extend(list[0].0.to_le_bytes());
        dictionary.extend((lists.len() as u32).to_le_bytes());
        write_list(list.iter().map(|(_, posting)| *posting), &mut lists);
    }
    let lengths = files.iter().flat_map(|file| file.lengths).flat_map(u16::to_le_bytes);

    let mut tables = Tables::default();
    tables.put_bytes(&DICTIONARY, "", dictionary);
    tables.put_bytes(&LISTS, "", lists);
    tables.put_bytes(&LENGTHS, "", lengths.collect());
    tables
}

fn write_list(postings: impl ExactSizeIterator<Item = Posting>, bytes: &mut Vec<u8>) {
    write_number(postings.len() as u32, bytes);
    let mut last_file = 0;
    for Posting { file, counts } in postings {
        write_number(file - last_file, bytes);
        let fields = counts.iter().rev().fold(0, |bits, count| bits << 1 | u8::from(*count > 0));
        let filled = counts.into_iter().filter(|count| *count > 0);
        match (filled.clone().min(), filled.clone().max()) {
            (Some(least), Some(most @ ..4)) if least == most => bytes.push(fields | most << FIELDS),
            _ => bytes.extend([fields].into_iter().chain(filled)),
        }
        last_file = file;
    }
}

/// LEB128.
fn write_number(mut number: u32, bytes: &mut Vec<u8>) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// A segment's terms, read in place.
#[derive(Clone, Copy)]
pub struct TermIndex<'a> {
    dictionary: &'a [[u8; 8]],
    lists: &'a [u8],
    lengths: &'a [[u8; 2 * FIELDS]],
}

impl Segment {
    pub fn terms(&self) -> Result<TermIndex<'_>> {
        let blob = self.blob(Role::TERMS)?;
        let bytes = |table| blob.bytes(table, "").map(Option::unwrap_or_default);
        Ok(TermIndex {
            dictionary: bytes(&DICTIONARY)?.as_chunks().0,
            lists: bytes(&LISTS)?,
            lengths: bytes(&LENGTHS)?.as_chunks().0,
        })
    }
}

impl<'a> TermIndex<'a> {
    pub fn postings(&self, term: u32) -> Postings<'a> {
        let start = start_of(self.dictionary, term).and_then(|start| self.lists.get(start..));
        Postings::new(start.unwrap_or_default())
    }

    /// The number of words in each field of a file.
    #[inline]
    pub fn lengths_of(&self, file: u32) -> [u16; FIELDS] {
        let bytes = self.lengths.get(file as usize).unwrap_or(&[0; 2 * FIELDS]);
        std::array::from_fn(|field| u16::from_le_bytes([bytes[2 * field], bytes[2 * field + 1]]))
    }

    pub fn totals(&self) -> [FieldTotal; FIELDS] {
        let mut totals = [FieldTotal::default(); FIELDS];
        for file in 0..self.lengths.len() as u32 {
            for (total, length) in totals.iter_mut().zip(self.lengths_of(file)) {
                total.words += u64::from(length);
                total.files += u64::from(length > 0);
            }
        }
        totals
    }
}

/// Terms are hashes, so one lies near its share of the way through the dictionary. The term that
/// is there tells how far off that is, which spares most of the cache misses of a binary search.
fn start_of(dictionary: &[[u8; 8]], term: u32) -> Option<usize> {
    const MARGIN: usize = 24;
    let term_of = |entry: &[u8; 8]| u64::from_le_bytes(*entry) as u32;
    let place_of = |term: u32| ((u64::from(term) * dictionary.len() as u64) >> 32) as usize;
    let first_guess = place_of(term);
    let guess = (2 * first_guess).saturating_sub(place_of(term_of(dictionary.get(first_guess)?)));
    let guess = guess.min(dictionary.len());
    let near = &dictionary[guess.saturating_sub(MARGIN)..dictionary.len().min(guess + MARGIN)];
    let is_near = (term_of(near.first()?)..=term_of(near.last()?)).contains(&term);
    let entries = if is_near { near } else { dictionary };
    let found = entries.binary_search_by_key(&term, term_of).ok()?;
    Some((u64::from_le_bytes(entries[found]) >> 32) as usize)
}

/// The words of one field in a whole segment, and the files that have any.
#[derive(Debug, Clone, Copy, Default)]
pub struct FieldTotal {
    pub words: u64,
    pub files: u64,
}

/// The files that hold one term, in the order of their numbers.
#[derive(Clone)]
pub struct Postings<'a> {
    bytes: std::slice::Iter<'a, u8>,
    remaining: u32,
    file: u32,
}

impl<'a> Postings<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let mut postings = Self { bytes: bytes.iter(), remaining: 0, file: 0 };
        postings.remaining = postings.read_number().unwrap_or_default();
        postings
    }

    /// How many files are still to come.
    pub fn remaining(&self) -> u32 {
        self.remaining
    }

    #[inline]
    fn read_number(&mut self) -> Option<u32> {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = *self.bytes.next()?;
            number |= u32::from(byte & 0x7f).checked_shl(shift)?;
            if byte < 0x80 {
                return Some(number);
            }
            shift += 7;
        }
    }
}

/// For each byte of field bits, the counts that its spare bits stand for, a byte to a field.
static COUNTS_IN_HEAD: [u64; 256] = {
    let (mut table, mut at) = ([0; 256], 0);
    while at < 256 * FIELDS {
        let (head, field) = (at / FIELDS, at % FIELDS);
        table[head] |= (((head >> field & 1) * (head >> FIELDS)) as u64) << (8 * field);
        at += 1;
    }
    table
};

impl Iterator for Postings<'_> {
    type Item = Posting;

    #[inline]
    fn next(&mut self) -> Option<Posting> {
        self.remaining = self.remaining.checked_sub(1)?;
        self.file = self.file.checked_add(self.read_number()?)?;
        let head = *self.bytes.next()?;
        // In one register, since reading back single bytes from memory stalls the processor.
        let mut counts = COUNTS_IN_HEAD[usize::from(head)];
        let mut fields = if head >> FIELDS == 0 { head } else { 0 };
        while fields != 0 {
            counts |= u64::from(*self.bytes.next()?) << (8 * fields.trailing_zeros());
            fields &= fields - 1;
        }
        Some(Posting { file: self.file, counts: *counts.to_le_bytes().first_chunk()? })
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_list_reads_back(files in btree_map(0..100_000u32, prop::array::uniform(prop_oneof![3 => Just(0), 1 => 1..6u8]), 0..200)) {
            let list: Vec<_> = files.into_iter().map(|(file, counts)| Posting { file, counts }).collect();
            let mut bytes = Vec::new();
            write_list(list.iter().copied(), &mut bytes);
            bytes.extend([1, 2, 3]);
            prop_assert_eq!(Postings::new(&bytes).collect::<Vec<_>>(), list);
        }

        #[test]
        fn a_dictionary_finds_just_its_terms(
            starts in btree_map(prop_oneof![any::<u32>(), 0..50u32], any::<u32>(), 0..300),
            other: u32,
        ) {
            let entry = |(term, start): (&u32, &u32)| u64::from(*start) << 32 | u64::from(*term);
            let dictionary = Vec::from_iter(starts.iter().map(entry).map(u64::to_le_bytes));
            for term in starts.keys().chain([&other]) {
                let expected = starts.get(term).map(|start| *start as usize);
                prop_assert_eq!(start_of(&dictionary, *term), expected);
            }
        }

        #[test]
        fn any_bytes_end_without_a_panic(bytes in vec(any::<u8>(), 0..64)) {
            prop_assert!(Postings::new(&bytes).count() <= bytes.len());
        }
    }
}
