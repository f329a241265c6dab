//! Why a call failed, in words that say what to try.

use itertools::Itertools;

use crate::clip;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Candidates past this many are only counted.
const LISTED_CANDIDATES: usize = 30;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The question cannot be answered as it was put. The text says how to put it.
    #[error("{0}")]
    Invalid(String),

    /// The name is not in the shop. With `format: "json"` this is an empty answer, not a failure.
    #[error("Unknown {kind} `{}`.{}", clip(name, 200), suggestion(near))]
    Unknown { kind: &'static str, name: String, near: Vec<String> },

    #[error("`{}` fits {} names. Ask for one of:\n{}", clip(name, 200), candidates.len(), listed(candidates))]
    Ambiguous { name: String, candidates: Vec<String> },

    #[error("The call ran out of time. Ask a narrower question.")]
    TimedOut,

    #[error(transparent)]
    Snapshot(#[from] magesnap_format::Error),
}

impl Error {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    /// `name` is no `kind` of thing. Those of `known` that are closest to it are suggested.
    pub fn unknown<S: AsRef<str>>(
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        Self::Unknown { kind, name: name.to_owned(), near: crate::near::matches(name, known) }
    }
}

fn suggestion(near: &[String]) -> String {
    match near {
        [] => " Nothing has a similar name; magento_search finds things by their words.".to_owned(),
        near => format!(" Did you mean: {}?", near.join(", ")),
    }
}

fn listed(candidates: &[String]) -> String {
    let more = (candidates.len() > LISTED_CANDIDATES).then_some("... or give more of the name");
    candidates.iter().take(LISTED_CANDIDATES).map(String::as_str).chain(more).join("\n")
}
