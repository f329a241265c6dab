//! How each file fits a query.

use std::cmp::Ordering;

use magesnap_format::FileRef;
use magesnap_format::search::links::LinkIndex;
use magesnap_format::search::vectors::Row;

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
    /// The cosine, if the file has a vector and it was compared.
    pub meaning: Option<f32>,
    pub exactness: Exactness,
    /// Whether the file declares an interface or a class marked `@api`.
    pub is_contract: bool,
    /// The logarithm of the number of files that it uses.
    pub uses: f32,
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

#[derive(Debug, Clone, Copy)]
pub struct Rank {
    pub exactness: Exactness,
    pub score: f32,
}

impl Rank {
    pub fn best_first(self, other: Self) -> Ordering {
        other.exactness.cmp(&self.exactness).then(other.score.total_cmp(&self.score))
    }
}

/// A file that is worth a closer look.
pub struct Candidate<'a> {
    pub file: FileRef<'a>,
    pub links: LinkIndex<'a>,
    pub vector: Option<Row<'a>>,
    pub found: Match,
}
