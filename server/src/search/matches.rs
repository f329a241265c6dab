//! How each file fits a query.

use std::cmp::Reverse;

use super::query::TermSet;

/// What is known of how one file fits the query.
#[derive(Debug, Clone, Copy, Default)]
pub struct Match {
    /// BM25F, as a share of the most that the query could score.
    pub words: f32,
    /// What `words` would gain if a synonym could stand in for a word that the file has less of.
    pub synonyms: f32,
    /// The summed weight of `terms`.
    pub coverage: f32,
    /// The share of the query's phrases that the file's messages hold.
    pub phrases: f32,
    /// Up to one, if a name inside the query is the file's or that of one of its methods.
    pub named: f32,
    /// The terms that the file holds.
    pub terms: TermSet,
    pub exactness: Exactness,
}

impl Match {
    pub fn is_named(&self) -> bool {
        self.exactness > Exactness::None || self.named > 0.0
    }
}

/// By shard, and then by file number.
pub type Matches = Vec<Vec<Match>>;

/// A place in [`Matches`].
pub type Address = (usize, usize);

/// A file that is more exactly named comes first, whatever its score.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exactness {
    #[default]
    None,
    /// The name in another spelling, or with its qualifiers only somewhere in the path, or as a key
    /// in the text. So a route's controller is as near as the files that link to it.
    Loose,
    AsTyped,
    /// The file of a full class name.
    Declares,
}

/// The greater is the better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(Exactness, i32);

impl Rank {
    pub fn new(exactness: Exactness, score: f32) -> Self {
        // The order of `f32::total_cmp`.
        let bits = score.to_bits().cast_signed();
        Self(exactness, if bits < 0 { bits ^ i32::MAX } else { bits })
    }
}

/// Keeps the best few of many files. Of equals, the earlier file is taken.
pub struct Best {
    count: usize,
    kept: Vec<(Rank, Address)>,
    /// Soon nearly every file ranks below the last of those kept, and costs one comparison.
    last: Option<Rank>,
}

impl Best {
    pub fn new(count: usize) -> Self {
        Self { count, kept: Vec::with_capacity(2 * count), last: None }
    }

    /// Files must come in the order of their addresses.
    #[inline]
    pub fn offer(&mut self, rank: Rank, address: Address) {
        if Some(rank) > self.last {
            self.kept.push((rank, address));
            if self.kept.len() == 2 * self.count {
                self.cut();
            }
        }
    }

    /// In no particular order.
    pub fn addresses(mut self) -> Vec<Address> {
        self.cut();
        self.kept.into_iter().map(|(_, address)| address).collect()
    }

    fn cut(&mut self) {
        let Self { count, kept, last } = self;
        if kept.len() > *count {
            let (_, worst, _) = kept.select_nth_unstable_by_key(*count - 1, |(rank, address)| {
                (Reverse(*rank), *address)
            });
            *last = Some(worst.0);
            kept.truncate(*count);
        }
    }
}
