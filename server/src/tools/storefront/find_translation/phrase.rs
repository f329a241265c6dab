//! One phrase, with the translation that wins in each locale.

use itertools::Itertools;
use magesnap_format::records::dictionary::{Dictionary, Layer, Row, RowFault};
use magesnap_format::records::loser::Loser;
use magesnap_format::records::place::Place;
use magesnap_lookup::design::Design;
use serde::Serialize;

use crate::answer::{Text, clip, counted};
use magesnap_analysis::phrases::{Catalog, Fit, Match};

const LONGEST_QUOTE: usize = 300;

#[derive(Serialize)]
pub struct Phrase {
    pub phrase: String,
    fit: Fit,
    /// The locale of the translation that the text fits.
    seen_in: Option<String>,
    places: usize,
    /// The one that wins in each locale.
    translations: Vec<Translation>,
    losers: Vec<Loser>,
}

#[derive(Serialize)]
struct Translation {
    locale: String,
    text: String,
    layer: Layer,
    /// Whether another module's row wins on the pages of that module.
    depends_on_page: bool,
    #[serde(flatten)]
    place: Place,
}

impl Phrase {
    pub fn new(
        catalog: &Catalog,
        found: &Match<'_>,
        design: &Design<'_>,
        locale: Option<&str>,
    ) -> Self {
        let (mut translations, mut losers) = (Vec::new(), Vec::new());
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
            losers.extend(rows.into_iter().map(|row| loser(row, design)));
        }
        Self {
            phrase: found.phrase.to_owned(),
            fit: found.fit,
            seen_in: found.translation.map(|(dictionary, _)| dictionary.locale.clone()),
            places: catalog.sites(found.phrase).len(),
            translations,
            losers,
        }
    }

    pub fn is_translated(&self) -> bool {
        !self.translations.is_empty()
    }

    pub fn write(&self, locale: Option<&str>, out: &mut Text) {
        let fit = match self.fit {
            Fit::Exact => None,
            Fit::Words => Some("the same words"),
            Fit::Filled => Some("with values filled in"),
            Fit::Inside => Some("a part of the text"),
            Fit::Fragment => Some("holds the text"),
            Fit::Similar => Some("only similar"),
        };
        let seen_in = self.seen_in.as_ref().map(|locale| format!("as translated for {locale}"));
        let places = counted(self.places, "place");
        let remarks = seen_in.as_deref().into_iter().chain(fit).chain([&*places]).join(", ");
        out.heading(format_args!("{} ({remarks})", quoted(&self.phrase)));
        out.nested(|out| {
            for Translation { locale, text, layer, depends_on_page, place } in &self.translations {
                let unless =
                    if *depends_on_page { "; the page's own module comes first" } else { "" };
                out.fact(format_args!("{locale}: {} ({layer}{unless})", quoted(text)), place);
            }
            if let Some(locale) = locale.filter(|_| self.translations.is_empty()) {
                out.line(format_args!("{locale}: no dictionary translates it"));
            }
            out.some(&self.losers, 6, |out, Loser { what, reason, place }| {
                out.fact(format_args!("not in effect: {what} ({reason})"), place);
            });
        });
    }
}

impl Translation {
    fn new((dictionary, row): (&Dictionary, &Row), losers: &[(&Dictionary, &Row)]) -> Self {
        let is_of_other_module =
            |other: &Dictionary| other.layer == Layer::Module && other.file != dictionary.file;
        Self {
            locale: dictionary.locale.clone(),
            text: row.text.clone(),
            layer: dictionary.layer,
            depends_on_page: dictionary.layer == Layer::Module
                && losers.iter().any(|(other, _)| is_of_other_module(other)),
            place: place_of((dictionary, row)),
        }
    }
}

fn loser((dictionary, row): (&Dictionary, &Row), design: &Design<'_>) -> Loser {
    let reason = match (dictionary.layer, strength(dictionary, design)) {
        (_, Some(_)) => row.fault.map_or(Loser::OVERRIDDEN, RowFault::as_str).to_owned(),
        (Layer::Theme, None) => format!("only in the theme {}", dictionary.component),
        (_, None) => Loser::MODULE_OFF.to_owned(),
    };
    let what = format!("{}: {}", dictionary.locale, quoted(&row.text));
    Loser::new(what, reason, place_of((dictionary, row)))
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
    format!("\"{}\"", clip(text, LONGEST_QUOTE))
}

pub fn place_of((dictionary, row): (&Dictionary, &Row)) -> Place {
    Place::new(&dictionary.file, row.line)
}
