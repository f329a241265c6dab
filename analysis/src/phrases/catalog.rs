//! Every phrase and translation of a snapshot, gathered once when a question first needs them.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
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
    sites: IndexMap<String, Vec<Site>, foldhash::fast::RandomState>,
    dictionaries: Vec<Dictionary>,
    /// Sorted by phrase. A shop may have a million, so nothing here copies a row's text.
    rows: Vec<RowId>,
    pub(super) wordings: Vec<Wording>,
}

/// The positions of a dictionary and of a row in it.
type RowId = (u32, u32);

/// One way in which a phrase may be shown.
pub(super) struct Wording {
    pub pattern: Pattern,
    origin: Origin,
}

#[derive(Clone, Copy)]
enum Origin {
    /// The position of a phrase that code has.
    Code(u32),
    /// A phrase that only dictionaries have.
    Phrase(RowId),
    Translation(RowId),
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
        let mut sites: IndexMap<String, Vec<Site>, _> = IndexMap::default();
        for (text, site) in found {
            // `Phrase\Renderer\Translate` looks a phrase up without the escapes of its quotes.
            let is_escaped = text.contains('\\');
            let text =
                if is_escaped { text.replace("\\\"", "\"").replace("\\'", "'") } else { text };
            sites.entry(text).or_default().push(site);
        }
        let dictionaries = Vec::from_iter(snapshot.scan(&DICTIONARIES, "")?.into_iter().flatten());
        let mut catalog = Self { sites, dictionaries, rows: Vec::new(), wordings: Vec::new() };
        let mut rows = Vec::from_iter(catalog.row_ids());
        rows.par_sort_by_key(|&id| &catalog.row(id).1.phrase);
        catalog.rows = rows;
        catalog.wordings = catalog.all_wordings();
        Ok(catalog)
    }

    fn row_ids(&self) -> impl Iterator<Item = RowId> {
        let dictionaries = (0..).zip(&self.dictionaries);
        dictionaries.flat_map(|(at, it)| (0..it.rows.len() as u32).map(move |row| (at, row)))
    }

    /// The phrases in the order in which they are first met, and then their translations.
    fn all_wordings(&self) -> Vec<Wording> {
        let row = |id| self.row(id).1;
        let firsts = self.rows.chunk_by(|&a, &b| row(a).phrase == row(b).phrase).map(|it| it[0]);
        let unwritten = firsts.filter(|&id| !self.sites.contains_key(&row(id).phrase)).sorted();
        let translated = self.row_ids().filter(|&id| row(id).text != row(id).phrase);
        let origins = (0..self.sites.len() as u32).map(Origin::Code);
        let origins = origins.chain(unwritten.map(Origin::Phrase));
        let origins = Vec::from_iter(origins.chain(translated.map(Origin::Translation)));
        let wording = |origin| Wording { pattern: Pattern::new(self.text(origin)), origin };
        origins.into_par_iter().map(wording).collect()
    }

    /// The shop's own code comes first.
    pub fn sites(&self, phrase: &str) -> &[Site] {
        self.sites.get(phrase).map_or(&[], Vec::as_slice)
    }

    /// The rows for a phrase, by locale and then in the order of [`DICTIONARIES`].
    pub fn rows(&self, phrase: &str) -> impl Iterator<Item = (&Dictionary, &Row)> + use<'_> {
        let own = |id: &RowId| self.row(*id).1.phrase.as_str();
        let rest = &self.rows[self.rows.partition_point(|id| own(id) < phrase)..];
        rest[..rest.partition_point(|id| own(id) == phrase)].iter().map(|id| self.row(*id))
    }

    pub(super) fn phrase(&self, wording: &Wording) -> &str {
        self.translation(wording).map_or_else(|| self.text(wording.origin), |(_, row)| &row.phrase)
    }

    pub(super) fn translation(&self, wording: &Wording) -> Option<(&Dictionary, &Row)> {
        let Origin::Translation(id) = wording.origin else { return None };
        Some(self.row(id))
    }

    fn text(&self, origin: Origin) -> &str {
        match origin {
            Origin::Code(at) => self.sites.get_index(at as usize).map_or("", |(text, _)| text),
            Origin::Phrase(id) => &self.row(id).1.phrase,
            Origin::Translation(id) => &self.row(id).1.text,
        }
    }

    fn row(&self, (position, number): RowId) -> (&Dictionary, &Row) {
        let dictionary = &self.dictionaries[position as usize];
        (dictionary, &dictionary.rows[number as usize])
    }
}
