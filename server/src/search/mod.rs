//! Ranked search: the files that a few words, a message or a name most likely mean.
//!
//! Words and meaning each propose [`candidates`] among the files that pass the filter, and
//! [`ranking`] orders them by their [`signals`].

mod candidates;
mod exact;
mod excerpt;
mod filter;
mod intent;
mod meaning;
mod neighbours;
mod query;
mod ranking;
mod signals;
mod strangers;
mod synonyms;
mod words;

use std::panic::resume_unwind;

use magesnap_format::records::file::{Area, FileKind};
use magesnap_format::search::feedback::Event;
use magesnap_format::{FileRef, Role};
use magesnap_models::ANALYZER_VERSION;

pub use self::excerpt::Excerpt;
pub use self::filter::Filter;
use self::filter::Shard;
use self::query::Query;
use crate::tool::Call;
use magesnap_analysis::{Error, Result};

#[derive(Default)]
pub struct Request<'a> {
    pub query: &'a str,
    /// Also look for Magento's words for the same things.
    pub expand: bool,
    /// Only files that hold every word.
    pub precise: bool,
    pub filter: Filter,
}

pub struct Ranking<'a> {
    /// The best few hundred, best first.
    pub files: Vec<FileRef<'a>>,
    /// How many files passed the filter.
    pub searched: usize,
    /// The words of the query that none of the searched segments holds.
    pub unknown_words: Vec<String>,
    /// Whether meaning counted as well as words.
    pub used_vectors: bool,
    query: Query,
}

/// The files of these kinds that fit `words` best, for tools that fall back on a search.
pub fn files_like<'a>(
    shop: &Call<'a>,
    words: &str,
    kinds: &[FileKind],
    area: Option<Area>,
) -> Result<Vec<FileRef<'a>>> {
    let filter = Filter { kinds: kinds.to_vec(), area, ..Filter::default() };
    Ok(search(shop, &Request { query: words, filter, ..Request::default() })?.files)
}

pub fn search<'a>(shop: &Call<'a>, request: &Request<'_>) -> Result<Ranking<'a>> {
    if shop.snapshot.manifest().analyzer != ANALYZER_VERSION {
        return Err(Error::invalid(
            "This snapshot's terms were made by another version of magesnap; \
             rebuild it with this version's `magesnap index`.",
        ));
    }
    let mut query = Query::new(request)?;
    let segments = shop.snapshot.segments(request.filter.scope());
    let needs_model = segments.iter().any(|segment| segment.has(Role::VECTORS));

    // The model takes longest, so it starts first and all that needs no vector is done meanwhile.
    let (served, gist) = (shop.served, query.gist());
    std::thread::scope(|scope| {
        let embedding = needs_model.then(|| scope.spawn(|| meaning::embed(served, &gist)));
        let shards = request.filter.shards(shop)?;
        let searched = shards.iter().map(Shard::count).sum();
        let mut matches = words::find(&shards, &mut query)?;
        exact::mark(shop, &shards, &query, &mut matches)?;
        let shards =
            if request.precise { words::with_every_word(shards, &query, &matches) } else { shards };
        let mut chosen = candidates::by_words(&shards, &query, &matches)?;
        let indexes = meaning::indexes(&shards)?;

        let vector = embedding.map(|it| it.join().unwrap_or_else(|e| resume_unwind(e)));
        let vector = vector.transpose()?;
        if let Some(vector) = &vector {
            let way = shop.options.vector_search;
            meaning::compare(&shards, &indexes, vector, way, &mut matches);
            chosen.extend(candidates::by_meaning(&shards, &matches));
        }
        let candidates = candidates::at(chosen, &shards, vector.as_ref(), &matches)?;
        Ok(Ranking {
            files: ranking::rank(shop, &query, candidates)?,
            searched,
            unknown_words: query.unknown_words(),
            used_vectors: shards.iter().any(|shard| shard.segment.has(Role::VECTORS)),
            query,
        })
    })
}

/// Adds to the log what `magesnap index --feedback` learns from. The query is never in it.
pub fn log(event: Event) {
    tracing::info!("{event}");
}

impl Ranking<'_> {
    /// The part of one of the files that fits the query best.
    pub fn excerpt(&self, file: FileRef<'_>) -> Result<Excerpt> {
        excerpt::best(file, &self.query)
    }
}

/// What is known of how one file fits the query.
#[derive(Debug, Clone, Copy, Default)]
struct Match {
    /// BM25F, as a share of the most that the query could score.
    words: f32,
    /// The share of the query's phrases that the file's messages hold.
    phrases: f32,
    /// Up to one, if a name inside the query is the file's or that of one of its methods.
    named: f32,
    /// The terms that the file holds.
    terms: query::TermSet,
    /// The cosine, if the file has a vector and it was compared.
    meaning: Option<f32>,
    exactness: exact::Exactness,
    /// Whether the file declares an interface or a class marked `@api`.
    is_contract: bool,
}

impl Match {
    fn is_named(&self) -> bool {
        self.exactness > exact::Exactness::None || self.named > 0.0
    }
}

/// By shard, and then by file number.
type Matches = Vec<Vec<Match>>;

/// A place in [`Matches`].
type Address = (usize, usize);
