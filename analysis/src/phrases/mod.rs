//! From text as a person saw it, translated or with values filled in, to the code that emits it.

mod browser;
mod catalog;
mod emitters;
mod pattern;
mod translations;
mod written;

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;
use magesnap_format::records::dictionary::{Dictionary, Row};
use memchr::memmem::Finder;
use rayon::prelude::*;
use serde::Serialize;

use self::catalog::Wording;
pub use self::emitters::{Emitter, emitters_of, idle_last, spelled_locale};
use self::pattern::Pattern;
pub use self::translations::{Phrase, Translation, place_of, quoted};
use crate::{Result, Shop, clip};
pub use browser::reaches_browser;
pub use catalog::{Catalog, Site};
pub use written::written_out;

/// What follows this much of a message is a stack trace or a dump.
const MAX_MESSAGE_CHARS: usize = 2000;
/// A phrase with this many bytes of words does not turn up in a message by chance.
const DISTINCTIVE_WEIGHT: usize = 14;
const MIN_WORDS_OF_A_PART: usize = 4;
const MAX_SIMILAR: usize = 5;
const MAX_PAIRS: usize = 24;

/// The lines that emit `message`, the likeliest first, each with its phrase. The message may be
/// translated, have values in it, or stand in a longer text such as a line of a log.
pub fn emitters(shop: &Shop<'_>, message: &str) -> Result<Vec<(String, Site)>> {
    let catalog = Catalog::load(shop)?;
    let sites = catalog.meant_by(message).into_iter().flat_map(|found| {
        let sites = catalog.sites(found.phrase).iter().sorted_by_key(|site| !site.is_thrown);
        sites.map(move |site| (found.phrase.to_owned(), site.clone()))
    });
    Ok(sites.collect())
}

pub struct Match<'a> {
    /// As the code has it.
    pub phrase: &'a str,
    pub fit: Fit,
    /// The row whose text fits, unless the phrase itself does.
    pub translation: Option<(&'a Dictionary, &'a Row)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    Exact,
    /// The same words, in another case or with other punctuation.
    Words,
    /// The message is the phrase with values in its placeholders.
    Filled,
    /// The phrase is a part of the message.
    Inside,
    /// The message is a part of the phrase.
    Fragment,
    /// They share some runs of words.
    Similar,
}

struct Candidate<'a> {
    wording: &'a Wording,
    fit: Fit,
    /// How much of the message it accounts for.
    weight: usize,
    spans: Vec<Range<usize>>,
}

impl Catalog {
    /// The phrases that `message` is or holds. A long part of a phrase means that phrase, and not
    /// the shorter ones that lie in it.
    pub fn meant_by(&self, message: &str) -> Vec<Match<'_>> {
        let mut found = self.find(message, None);
        let is_emitted = |it: &Match<'_>| !self.sites(it.phrase).is_empty();
        let is_part = message.split_whitespace().count() >= MIN_WORDS_OF_A_PART
            && !found.iter().any(|it| it.fit < Fit::Inside && is_emitted(it))
            && found.iter().any(|it| it.fit == Fit::Fragment && is_emitted(it));
        found.retain(|it| if is_part { it.fit == Fit::Fragment } else { it.fit <= Fit::Inside });
        found
    }

    /// The phrases that fit `message`, the best first. With a `locale`, other translations do not count.
    pub fn find(&self, message: &str, locale: Option<&str>) -> Vec<Match<'_>> {
        let message = clip(message.trim(), MAX_MESSAGE_CHARS);
        let asked = Pattern::new(&message);
        if asked.weight() == 0 {
            return Vec::new();
        }
        let counts = |wording: &&Wording| {
            locale
                .is_none_or(|it| self.translation(wording).is_none_or(|(own, _)| own.locale == it))
        };
        let finder = Finder::new(asked.as_str().trim_end());
        let wordings = self.wordings.par_iter().filter(counts);
        let mut candidates: Vec<_> = wordings.filter_map(|it| fit(it, &asked, &finder)).collect();
        for candidate in candidates.iter_mut().filter(|candidate| candidate.fit == Fit::Words) {
            let translated = self.translation(candidate.wording).map(|(_, row)| &*row.text);
            if translated.unwrap_or_else(|| self.phrase(candidate.wording)).trim() == message {
                candidate.fit = Fit::Exact;
            }
        }
        candidates
            .sort_by_key(|it| (Reverse(it.weight), it.fit, it.wording.pattern.as_str().len()));
        drop_outweighed(&mut candidates, &asked);
        if candidates.is_empty() {
            candidates = similar(self.wordings.iter().filter(counts), &asked);
        }
        let best = candidates.into_iter().unique_by(|candidate| self.phrase(candidate.wording));
        best.map(|Candidate { wording, fit, .. }| Match {
            phrase: self.phrase(wording),
            fit,
            translation: self.translation(wording),
        })
        .collect()
    }
}

fn fit<'a>(wording: &'a Wording, asked: &Pattern, finder: &Finder<'_>) -> Option<Candidate<'a>> {
    let pattern = &wording.pattern;
    let Some(alignment) = pattern.align(asked) else {
        finder.find(pattern.as_str().as_bytes())?;
        return Some(Candidate {
            wording,
            fit: Fit::Fragment,
            weight: asked.weight(),
            spans: vec![],
        });
    };
    let weight = pattern.weight();
    let is_distinctive = weight >= DISTINCTIVE_WEIGHT;
    let fit = match alignment.is_whole {
        _ if pattern == asked => Fit::Words,
        true if is_distinctive || 4 * weight >= asked.weight() => Fit::Filled,
        false if is_distinctive && pattern.words().nth(2).is_some() => Fit::Inside,
        _ => return None,
    };
    Some(Candidate { wording, fit, weight, spans: alignment.spans })
}

/// Drops `Add %1` beside `Add %1 to your cart`, but keeps a phrase that fills another's placeholder.
fn drop_outweighed(candidates: &mut Vec<Candidate<'_>>, asked: &Pattern) {
    // The weight of the best candidate that accounts for each byte of the message.
    let mut claims = vec![0; asked.as_str().len()];
    candidates.retain(|candidate| {
        let bytes = || candidate.spans.iter().cloned().flatten();
        let taken = bytes().filter(|byte| claims[*byte] > candidate.weight).count();
        let stays = 2 * taken < candidate.weight;
        for byte in bytes().filter(|_| stays) {
            claims[byte] = claims[byte].max(candidate.weight);
        }
        stays
    });
}

/// For a message that was cut short or misremembered: the phrases with most of its pairs of words.
fn similar<'a>(wordings: impl Iterator<Item = &'a Wording>, asked: &Pattern) -> Vec<Candidate<'a>> {
    let pairs = asked.words().tuple_windows().map(|(first, second)| format!(" {first} {second} "));
    let pairs: Vec<String> = pairs.unique().take(MAX_PAIRS).collect();
    let finders: Vec<Finder<'_>> = pairs.iter().map(Finder::new).collect();
    let candidates = wordings.filter_map(|wording| {
        let text = wording.pattern.as_str().as_bytes();
        let weight = finders.iter().filter(|finder| finder.find(text).is_some()).count();
        let is_close = weight >= 2 && 4 * weight >= pairs.len();
        is_close.then(|| Candidate { wording, fit: Fit::Similar, weight, spans: Vec::new() })
    });
    let rank = |it: &Candidate<'_>| (Reverse(it.weight), it.wording.pattern.as_str().len());
    candidates.sorted_by_key(rank).take(MAX_SIMILAR).collect()
}
