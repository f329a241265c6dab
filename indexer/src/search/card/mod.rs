//! What stands for a file before the embedding model.
//!
//! The model's time grows with every token that it reads, and a shop says the same few thousand
//! words over and over. So a file's vector is a sum of the vectors of its keywords, each of which
//! is embedded once. Only a long file, which is more often meant, is also worth a sentence.

mod keywords;
mod sentence;

use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::search::vectors::CardHash;
use magesnap_models::similarity::unit;

use self::keywords::FILLERS;
use super::Document;
use crate::embed::Vector;

/// A sentence for every file would take three times as long, and rank no better.
const LONG_FILE: usize = 4000;
/// Beside the keywords, which together weigh one.
const SENTENCE_WEIGHT: f32 = 0.8;

pub struct Card {
    keywords: Vec<(String, f32)>,
    sentence: Option<String>,
}

impl Card {
    /// A file that its terms describe just as well has none.
    pub fn new(document: &Document<'_>) -> Option<Self> {
        let keywords = deserves_vector(document).then(|| keywords::weighted(document))?;
        let needs_sentence = document.text.len() > LONG_FILE || document.description.is_some();
        let sentence = needs_sentence.then(|| sentence::compose(document));
        (!keywords.is_empty()).then_some(Self { keywords, sentence })
    }

    /// Equal for two cards that `embedder` gives the same vector.
    pub fn hash(&self, embedder: &str) -> CardHash {
        hash(embedder, (&self.keywords, &self.sentence))
    }

    /// Those that [`Self::vector`] asks for.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.keywords.iter().map(|(word, _)| word).chain(&self.sentence).map(String::as_str)
    }

    pub fn vector<'a>(
        &self,
        background: &Background,
        vector_of: impl Fn(&str) -> &'a [f32],
    ) -> magesnap_models::Result<Vec<f32>> {
        let mut sum = vec![0.0; background.0.len()];
        for (word, weight) in &self.keywords {
            add(&mut sum, vector_of(word), *weight);
        }
        let whole_weight: f32 = self.keywords.iter().map(|(_, weight)| weight).sum();
        add(&mut sum, &background.0, -whole_weight);
        let mut sum = unit(sum)?;
        if let Some(sentence) = &self.sentence {
            add(&mut sum, vector_of(sentence), SENTENCE_WEIGHT);
        }
        unit(sum)
    }
}

/// What the vectors of all single words have in common. Left in, it would swamp any sum of them.
pub struct Background(pub Vec<f32>);

impl Background {
    /// Its words are fixed, since a segment must not depend on the rest of the shop.
    pub const TEXTS: &[&str] = FILLERS;

    /// From the vectors of [`Self::TEXTS`].
    pub fn new(vectors: &[Vector]) -> Self {
        let mut mean = vec![0.0; vectors[0].len()];
        vectors.iter().for_each(|vector| add(&mut mean, vector, 1.0 / vectors.len() as f32));
        Self(mean)
    }

    /// Equal for two embedders that give the same background.
    pub fn hash(embedder: &str) -> CardHash {
        hash(embedder, ())
    }
}

fn hash(embedder: &str, texts: impl minicbor::Encode<()>) -> CardHash {
    let makers = (embedder, env!("MAGESNAP_DOCUMENTS"));
    let digest = blake3::hash(&magesnap_format::encode((makers, texts)));
    std::array::from_fn(|index| digest.as_bytes()[index])
}

fn add(sum: &mut [f32], vector: &[f32], weight: f32) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += weight * value);
}

fn deserves_vector(document: &Document<'_>) -> bool {
    let class = &document.file.class;
    let is_boilerplate = matches!(document.file.name(), "registration.php" | "module.xml");
    let is_data =
        matches!(class.language, Language::Csv | Language::Json | Language::Style | Language::Text)
            || class.kind == FileKind::Settings
            || document.file.is_constraint();
    !(document.text.is_empty() || document.file.is_plain_library() || is_boilerplate || is_data)
}
