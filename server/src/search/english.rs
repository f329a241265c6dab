//! The words of a query that do not name its subject.

use magesnap_models::words::STOP_WORDS;

/// English that only says that something is amiss. These count for little, and are matched as
/// written: `fixed` is a kind of discount.
#[rustfmt::skip]
pub const COMPLAINTS: &[&str] = &[
    "broken", "bug", "correctly", "fix", "fixes", "improves", "incorrect", "incorrectly", "issue",
    "issues", "problem", "properly", "unexpected", "unexpectedly", "wrong",
];

/// English that tells how things go, and not what things. In a long query these count for little.
#[rustfmt::skip]
pub const VAGUE_WORDS: &[&str] = &[
    "able", "about", "actually", "again", "all", "although", "another", "any", "attempting",
    "because", "before", "between", "both", "cause", "causes", "causing", "certain", "despite",
    "doesn", "don", "during", "each", "either", "error", "errors", "even", "fail", "failed",
    "failing", "fails", "get", "gets", "getting", "happen", "happens", "instead", "isn", "leading",
    "leads", "longer", "more", "now", "occur", "occurs", "one", "only", "other", "out", "over",
    "possible", "result", "results", "same", "some", "still", "such", "through", "try", "trying",
    "unable", "up", "use", "used", "uses", "using", "way", "whether", "within", "without", "work",
    "working", "works",
];

/// A query that starts with one of these seeks a thing, even one that "issues" a refund.
pub const QUESTION_WORDS: &[&str] = &["how", "what", "where", "which"];

/// The index has no words of one letter.
pub fn is_keyword(word: &str) -> bool {
    word.len() > 1 && !is_among(word, STOP_WORDS)
}

pub fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}
