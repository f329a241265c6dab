//! Text to a vector, on any inference engine.

use std::str::FromStr;

use tokenizers::models::wordpiece::WordPiece;
use tokenizers::{
    DecoderWrapper, NormalizerWrapper, PostProcessorWrapper, PreTokenizerWrapper, Tokenizer,
    TokenizerImpl, TruncationParams,
};

use crate::similarity::unit;
use crate::words::words;
use crate::{Error, Result};

/// Cards and queries are short, and the time of a run grows with their length.
const MAX_TOKENS: usize = 64;

/// A loaded network that one thread runs.
pub trait Session: Send {
    /// The shape and the values of the network's first output for one text.
    fn run(&mut self, tokens: &[u32]) -> Result<(Vec<usize>, Vec<f32>)>;
}

/// What a text embedding model may ask for.
#[derive(Debug, Clone, Copy)]
pub enum Input {
    Tokens,
    AttentionMask,
    TokenTypes,
}

impl Input {
    pub fn named(name: &str) -> Result<Self> {
        match name {
            "input_ids" => Ok(Self::Tokens),
            "attention_mask" => Ok(Self::AttentionMask),
            "token_type_ids" => Ok(Self::TokenTypes),
            _ => Err(Error::UnknownInput(name.to_owned())),
        }
    }

    pub fn values(self, tokens: &[u32]) -> impl Iterator<Item = u32> {
        tokens.iter().map(move |token| match self {
            Self::Tokens => *token,
            Self::AttentionMask => 1,
            Self::TokenTypes => 0,
        })
    }
}

/// How the vectors of a text's tokens become one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Pooling {
    #[default]
    Mean,
    /// The vector of the first token.
    Cls,
}

impl Pooling {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Cls => "cls",
        }
    }
}

impl FromStr for Pooling {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let known = [Self::Mean, Self::Cls].into_iter().find(|pooling| pooling.as_str() == word);
        known.ok_or_else(|| Error::Pooling(word.to_owned()))
    }
}

/// That of BERT and its kin.
type WordPieceTokenizer = TokenizerImpl<
    WordPiece,
    NormalizerWrapper,
    PreTokenizerWrapper,
    PostProcessorWrapper,
    DecoderWrapper,
>;

/// The vectors of a text and of its words, each of length one.
pub struct Embedding {
    pub whole: Vec<f32>,
    /// What each word means among the others. Those past the last token are left out.
    pub words: Vec<(String, Vec<f32>)>,
}

/// The steps before and after the network.
pub struct Encoder {
    tokenizer: Tokenizer,
    pooling: Pooling,
}

impl Encoder {
    pub fn new(tokenizer_json: &[u8], pooling: Pooling) -> Result<Self> {
        // Reading a tokenizer of unknown kind copies its vocabulary twice, which a first search
        // would wait for.
        let tokenizer = WordPieceTokenizer::from_bytes(tokenizer_json).map(Tokenizer::from);
        let tokenizer = tokenizer.or_else(|_| Tokenizer::from_bytes(tokenizer_json));
        let mut tokenizer = tokenizer.map_err(tokenizer_error)?;
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(tokenizer_error)?;
        Ok(Self { tokenizer, pooling })
    }

    /// A vector of length one. Texts are never batched, because a dynamically quantised network
    /// would make a vector depend on the rest of its batch.
    pub fn embed(&self, session: &mut dyn Session, text: &str) -> Result<Vec<f32>> {
        let encoding = self.tokenizer.encode_fast(text, true).map_err(tokenizer_error)?;
        let (dimensions, values) = token_vectors(session, encoding.get_ids())?;
        unit(pooled(&values, dimensions, self.pooling))
    }

    /// As [`Self::embed`], and from the same run of the network.
    pub fn embed_with_words(&self, session: &mut dyn Session, text: &str) -> Result<Embedding> {
        let encoding = self.tokenizer.encode(text, true).map_err(tokenizer_error)?;
        let (dimensions, values) = token_vectors(session, encoding.get_ids())?;
        let mut end = 0;
        let embed_word = |word: &str| {
            let start = end + text[end..].find(word)?;
            end = start + word.len();
            let tokens = encoding.get_offsets().iter().zip(values.chunks_exact(dimensions));
            let own = tokens.filter(|((from, to), _)| *from < end && *to > start);
            let own = Vec::from_iter(own.map(|(_, vector)| vector)).concat();
            Some((word.to_owned(), unit(pooled(&own, dimensions, Pooling::Mean)).ok()?))
        };
        Ok(Embedding {
            words: words(text).filter_map(embed_word).collect(),
            whole: unit(pooled(&values, dimensions, self.pooling))?,
        })
    }
}

/// Their length, and their values one after another.
fn token_vectors(session: &mut dyn Session, tokens: &[u32]) -> Result<(usize, Vec<f32>)> {
    let (shape, values) = session.run(tokens)?;
    match shape[..] {
        [1, count, dimensions] if count == tokens.len() && dimensions > 0 => {
            Ok((dimensions, values))
        }
        _ => Err(Error::Shape),
    }
}

fn tokenizer_error(cause: tokenizers::Error) -> Error {
    Error::Tokenizer(cause.to_string())
}

/// The sum stands for the mean, as the length is set afterwards.
fn pooled(values: &[f32], dimensions: usize, pooling: Pooling) -> Vec<f32> {
    let tokens = if pooling == Pooling::Cls { 1 } else { usize::MAX };
    let mut sum = vec![0.0; dimensions];
    for token in values.chunks_exact(dimensions).take(tokens) {
        sum.iter_mut().zip(token).for_each(|(sum, value)| *sum += value);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pooling_takes_all_tokens_or_the_first() {
        let vector = |pooling| unit(pooled(&[3.0, 0.0, 0.0, 4.0], 2, pooling)).unwrap();
        assert_eq!(vector(Pooling::Mean), [0.6, 0.8]);
        assert_eq!(vector(Pooling::Cls), [1.0, 0.0]);
    }

    #[test]
    fn a_vector_without_a_direction_is_refused() {
        for value in [0.0, f32::NAN, f32::INFINITY] {
            assert!(matches!(unit(vec![value, 0.0]), Err(Error::Degenerate)));
        }
    }
}
