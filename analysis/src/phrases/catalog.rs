//! Every phrase and translation of a snapshot, gathered once when a question first needs them.

use std::sync::Arc;

use indexmap::IndexMap;
use magesnap_format::records::dictionary::{DICTIONARIES, Dictionary, Row};
use magesnap_format::records::facts::PHRASES;
use magesnap_format::records::phrase::PhraseKind;
use magesnap_format::records::place::Place;
use magesnap_format::{Scope, Snapshot};
use rayon::prelude::*;
use serde::Serialize;

use super::pattern::Pattern;
use crate::{Result, Shop};

/// A line of code that emits a phrase.
#[derive(Debug, Clone, Serialize)]
pub struct Site {
    pub kind: PhraseKind,
    pub is_thrown: bool,
    #[serde(flatten)]
    pub place: Place,
}

pub struct Catalog {
    /// By the phrase as the code has it.
    phrases: IndexMap<String, Entry, foldhash::fast::RandomState>,
    dictionaries: Vec<Dictionary>,
    pub(super) wordings: Vec<Wording>,
}

#[derive(Default)]
struct Entry {
    sites: Vec<Site>,
    rows: Vec<RowId>,
}

/// The positions of a dictionary and of a row in it.
type RowId = (usize, usize);

/// One way in which a phrase may be shown.
pub(super) struct Wording {
    pub pattern: Pattern,
    pub phrase: usize,
    /// Nothing for the phrase itself.
    row: Option<RowId>,
}

impl Catalog {
    pub fn load(shop: &Shop<'_>) -> Result<Arc<Self>> {
        shop.cached(|| Self::gather(shop.snapshot))
    }

    fn gather(snapshot: &Snapshot) -> Result<Self> {
        let found = snapshot.gather(Scope::Production, |segment| {
            let mut found = Vec::new();
            for file in segment.files()? {
                found.extend(file.facts(&PHRASES)?.into_iter().map(|phrase| {
                    let (kind, is_thrown) = (phrase.kind, phrase.is_thrown);
                    (phrase.text, Site { kind, is_thrown, place: file.place(phrase.line) })
                }));
            }
            Ok(found)
        })?;
        let mut phrases: IndexMap<String, Entry, _> = IndexMap::default();
        for (text, site) in found {
            // `Phrase\Renderer\Translate` looks a phrase up without the escapes of its quotes.
            let is_escaped = text.contains('\\');
            let text =
                if is_escaped { text.replace("\\\"", "\"").replace("\\'", "'") } else { text };
            phrases.entry(text).or_default().sites.push(site);
        }
        let dictionaries: Vec<_> =
            snapshot.scan(&DICTIONARIES, "")?.into_iter().flatten().collect();
        let mut translated = Vec::new();
        for (position, dictionary) in dictionaries.iter().enumerate() {
            for (number, row) in dictionary.rows.iter().enumerate() {
                let entry = phrases.entry(row.phrase.clone());
                if row.text != row.phrase {
                    translated.push((row.text.as_str(), entry.index(), Some((position, number))));
                }
                entry.or_default().rows.push((position, number));
            }
        }
        let sources = phrases.keys().enumerate().map(|(phrase, text)| (&**text, phrase, None));
        let wordings = Vec::from_iter(sources.chain(translated))
            .into_par_iter()
            .map(|(text, phrase, row)| Wording { pattern: Pattern::new(text), phrase, row })
            .collect();
        Ok(Self { phrases, dictionaries, wordings })
    }

    /// The shop's own code comes first.
    pub fn sites(&self, phrase: &str) -> &[Site] {
        self.phrases.get(phrase).map_or(&[], |entry| &entry.sites)
    }

    /// The rows for a phrase, by locale and then in the order of [`DICTIONARIES`].
    pub fn rows(&self, phrase: &str) -> impl Iterator<Item = (&Dictionary, &Row)> {
        self.phrases.get(phrase).into_iter().flat_map(|entry| &entry.rows).map(|id| self.row(*id))
    }

    pub(super) fn phrase(&self, wording: &Wording) -> &str {
        self.phrases.get_index(wording.phrase).map_or("", |(text, _)| text)
    }

    pub(super) fn translation(&self, wording: &Wording) -> Option<(&Dictionary, &Row)> {
        wording.row.map(|id| self.row(id))
    }

    fn row(&self, (position, number): RowId) -> (&Dictionary, &Row) {
        let dictionary = &self.dictionaries[position];
        (dictionary, &dictionary.rows[number])
    }
}
