//! Ranked search: the files that a few words, a message or a name most likely mean.
//!
//! Words and meaning each propose [`candidates`] among the files that pass the filter, and
//! [`ranking`] orders them by their [`signals`].

mod candidates;
mod english;
mod exact;
mod excerpt;
mod filter;
mod intent;
mod matches;
mod meaning;
mod name_words;
mod profiles;
mod query;
mod ranking;
mod signals;
mod support;
mod synonyms;
mod words;

use std::panic::resume_unwind;

use magesnap_format::records::file::{Area, FileKind};
use magesnap_format::{FileRef, Role};
use magesnap_models::ANALYZER_VERSION;

use self::candidates::Candidates;
pub use self::excerpt::Excerpt;
pub use self::filter::Filter;
use self::filter::Shard;
use self::query::Query;
pub use self::query::Request;
pub use self::ranking::{Ranked, likelihoods};
pub use self::signals::{Signal, Signals, WEIGHTS};
use crate::tool::Call;
use magesnap_analysis::{Error, Result};

pub struct Ranking<'a> {
    /// The best few hundred, best first.
    pub files: Vec<FileRef<'a>>,
    /// How many files passed the filter.
    pub searched: usize,
    /// The words of the query that none of the searched segments holds.
    pub unknown_words: Vec<String>,
    /// Whether meaning counted as well as words.
    pub used_vectors: bool,
    /// `files` again, each with what gave it its place.
    pub ranked: Vec<Ranked<'a>>,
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
    let (served, model_input) = (shop.served, query.model_input());
    std::thread::scope(|scope| {
        let embedding = needs_model.then(|| scope.spawn(|| meaning::embed(served, &model_input)));
        let shards = request.filter.shards(shop)?;
        let searched = shards.iter().map(Shard::count).sum();
        let profiles = profiles::of(shop, &shards)?;
        let mut matches = words::find(&shards, &profiles, &mut query)?;
        exact::mark(shop, &shards, &query, &mut matches)?;
        let shards =
            if request.precise { words::with_every_word(shards, &query, &matches) } else { shards };
        let vectors = meaning::indexes(&shards)?;
        let mut candidates = Candidates::by_words(&query, &shards, &vectors, &profiles, &matches)?;

        let embedding = embedding.map(|it| it.join().unwrap_or_else(|e| resume_unwind(e)));
        let embedding = embedding.transpose()?;
        if let Some(embedding) = &embedding {
            let way = shop.options.vector_search;
            candidates.add(meaning::nearest(&shards, &vectors, embedding, way))?;
        }
        let ranked = ranking::rank(shop, &query, candidates.into_vec(), embedding.as_ref())?;
        Ok(Ranking {
            files: ranked.iter().map(|it| it.file).collect(),
            ranked,
            searched,
            unknown_words: query.unknown_words(),
            used_vectors: shards.iter().any(|shard| shard.segment.has(Role::VECTORS)),
            query,
        })
    })
}

impl Ranking<'_> {
    /// The part of one of the files that fits the query best.
    pub fn excerpt(&self, file: FileRef<'_>) -> Result<Excerpt> {
        let ranked = self.ranked.iter().find(|it| it.file.path == file.path);
        ranked
            .and_then(|it| it.excerpt.clone())
            .map_or_else(|| excerpt::best(file, &self.query), Ok)
    }
}
