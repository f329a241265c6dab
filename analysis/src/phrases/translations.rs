//! One phrase, with the translation that wins in each locale.

use itertools::Itertools;
use magesnap_format::records::dictionary::{Dictionary, Layer, Row, RowFault};
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_lookup::design::Design;

use super::catalog::Catalog;
use super::{Fit, Match};

use crate::clip;

const MAX_QUOTE_CHARS: usize = 300;

pub struct Phrase {
    pub phrase: String,
    pub fit: Fit,
    /// The locale of the translation that the text fits.
    pub seen_in: Option<String>,
    pub places: usize,
    /// The one that wins in each locale.
    pub translations: Vec<Translation>,
    pub ineffective: Vec<Ineffective>,
}

pub struct Translation {
    pub locale: String,
    pub text: String,
    pub layer: Layer,
    /// Whether another module's row wins on the pages of that module.
    pub depends_on_page: bool,
    pub place: Place,
}

impl Phrase {
    pub fn new(
        catalog: &Catalog,
        found: &Match<'_>,
        design: &Design<'_>,
        locale: Option<&str>,
    ) -> Self {
        let (mut translations, mut ineffective) = (Vec::new(), Vec::new());
        let rows =
            catalog.rows(found.phrase).filter(|(it, _)| locale.is_none_or(|l| l == it.locale));
        for (_, rows) in &rows.chunk_by(|(dictionary, _)| &dictionary.locale) {
            let rank = |(it, row): &(&Dictionary, &Row)| {
                strength(it, design).filter(|_| row.fault.is_none())
            };
            let mut rows = rows.sorted_by_key(rank).collect_vec();
            if let Some(winner) = rows.pop_if(|row| rank(row).is_some()) {
                // A row that says the same as the winner loses nothing.
                rows.retain(|(_, row)| row.text != winner.1.text);
                translations.push(Translation::new(winner, &rows));
            }
            ineffective.extend(rows.into_iter().map(|row| ignored(row, design)));
        }
        Self {
            phrase: found.phrase.to_owned(),
            fit: found.fit,
            seen_in: found.translation.map(|(dictionary, _)| dictionary.locale.clone()),
            places: catalog.sites(found.phrase).len(),
            translations,
            ineffective,
        }
    }

    pub fn is_translated(&self) -> bool {
        !self.translations.is_empty()
    }
}

impl Translation {
    fn new((dictionary, row): (&Dictionary, &Row), ineffective: &[(&Dictionary, &Row)]) -> Self {
        let is_of_other_module =
            |other: &Dictionary| other.layer == Layer::Module && other.file != dictionary.file;
        Self {
            locale: dictionary.locale.clone(),
            text: row.text.clone(),
            layer: dictionary.layer,
            depends_on_page: dictionary.layer == Layer::Module
                && ineffective.iter().any(|(other, _)| is_of_other_module(other)),
            place: place_of((dictionary, row)),
        }
    }
}

fn ignored((dictionary, row): (&Dictionary, &Row), design: &Design<'_>) -> Ineffective {
    let reason = match (dictionary.layer, strength(dictionary, design)) {
        (_, Some(_)) => row.fault.map_or(Ineffective::OVERRIDDEN, RowFault::as_str).to_owned(),
        (Layer::Theme, None) => format!("only in the theme {}", dictionary.component),
        (_, None) => Ineffective::MODULE_OFF.to_owned(),
    };
    let what = format!("{}: {}", dictionary.locale, quoted(&row.text));
    Ineffective::new(what, reason, place_of((dictionary, row)))
}

/// Higher for a dictionary that is loaded later, and nothing for one that the design never loads.
/// Those of one layer are stored in their order.
fn strength(dictionary: &Dictionary, design: &Design<'_>) -> Option<(Layer, usize)> {
    let mut oldest_first = design.themes.iter().rev();
    match dictionary.layer {
        Layer::Unused => None,
        Layer::Theme => Some((
            Layer::Theme,
            oldest_first.position(|it| it.full_name() == dictionary.component)?,
        )),
        layer => Some((layer, 0)),
    }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", clip(text, MAX_QUOTE_CHARS))
}

pub fn place_of((dictionary, row): (&Dictionary, &Row)) -> Place {
    Place::new(&dictionary.file, row.line)
}
