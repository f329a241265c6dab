//! `find_translation`: from visible text to its phrase, its translations and the code that emits it.

use itertools::Itertools;
use magesnap_format::design::{Design, ViewId};
use magesnap_format::records::dictionary::{Dictionary, Layer, Row};
use magesnap_format::records::facts::OUTLINE;
use magesnap_format::records::file::Language;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::phrase::PhraseKind;
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::theme::{InTheme, ThemeNote};
use crate::answer::{Answer, Page, Paging, Text, clip, counted};
use crate::phrases::{Catalog, Fit, Match, Site};
use crate::tool::Tool;
use crate::{Result, Shop, ToolError};

const DEFAULT_LIMIT: usize = 25;
/// Beside a phrase that is the text itself, longer ones that hold it are only a hint.
const MOST_HINTS: usize = 5;
const LONGEST_QUOTE: usize = 300;

pub fn tool() -> Tool {
    let description = "Visible text, translated or with values filled in, to its source phrase, its translations and the code that emits it.";
    Tool::new("find_translation", description, run)
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Args {
    /// The text as it is shown, or a part of it.
    pub phrase: String,
    /// Such as de_DE. Without it every locale counts.
    pub locale: Option<String>,
    #[serde(flatten)]
    pub theme: InTheme,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Found {
    /// The places of all the phrases, those of the best phrase first.
    #[serde(flatten)]
    page: Page<Emitter>,
    /// The phrases on this page.
    phrases: Vec<Phrase>,
    /// Longer phrases that hold the text.
    also: Vec<String>,
    locale: Option<String>,
    #[serde(flatten)]
    theme: ThemeNote,
}

#[derive(Serialize)]
struct Emitter {
    phrase: String,
    /// Nothing for a phrase that only dictionaries have, whose place is that of a row.
    kind: Option<PhraseKind>,
    is_thrown: bool,
    /// The method or function around it.
    symbol: Option<String>,
    /// Why the line takes no effect.
    idle: Option<String>,
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct Phrase {
    phrase: String,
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

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Found> {
    let locale = args.locale.as_deref().map(spelled).transpose()?;
    let chosen = args.theme.choose(shop, |_| Ok(true))?;
    let catalog = Catalog::of(shop)?;
    let mut matches = catalog.find(&args.phrase, locale.as_deref());
    let is_whole = matches.first().is_some_and(|best| best.fit <= Fit::Words);
    let hints = matches.extract_if(.., |found| is_whole && found.fit == Fit::Fragment);
    let also = hints.map(|found| found.phrase.to_owned()).collect();

    let emitters = matches.iter().flat_map(|found| emitters(&catalog, found.phrase));
    let page = args.paging.page(emitters, DEFAULT_LIMIT);
    let page = page.try_map(|emitter| emitter.described(&chosen.design))?;
    matches.retain(|found| page.results.iter().any(|emitter| emitter.phrase == found.phrase));
    let phrase = |found| Phrase::new(&catalog, found, &chosen.design, locale.as_deref());
    let phrases = matches.iter().map(phrase).collect();
    Ok(Found { page, phrases, also, locale, theme: chosen.note })
}

/// `de-de` as Magento spells it.
fn spelled(locale: &str) -> Result<String> {
    match locale.trim().split(['_', '-']).collect_vec()[..] {
        [language, country] => {
            Ok(format!("{}_{}", language.to_lowercase(), country.to_uppercase()))
        }
        [_, _, _] => Ok(locale.trim().replace('-', "_")),
        _ => Err(ToolError::invalid("`locale` needs a language and a country, as in de_DE.")),
    }
}

fn emitters(catalog: &Catalog, phrase: &str) -> Vec<Emitter> {
    let at = |kind, is_thrown, place| Emitter {
        phrase: phrase.to_owned(),
        kind,
        is_thrown,
        symbol: None,
        idle: None,
        place,
    };
    let of_site = |site: &Site| at(Some(site.kind), site.is_thrown, site.place.clone());
    match catalog.sites(phrase) {
        [] => catalog.rows(phrase).take(1).map(|row| at(None, false, place_of(row))).collect(),
        sites => sites.iter().map(of_site).collect(),
    }
}

fn place_of((dictionary, row): (&Dictionary, &Row)) -> Place {
    Place::new(&dictionary.file, row.line)
}

impl Emitter {
    fn described(mut self, design: &Design<'_>) -> Result<Self> {
        let Some(file) = design.snapshot.file(&self.place.file)? else { return Ok(self) };
        if matches!(file.class.language, Language::Php | Language::JavaScript) {
            let mut around = file.facts(&OUTLINE)?.into_iter();
            self.symbol = around.rfind(|it| it.lines.contains(self.place.line)).map(|it| it.name);
        }
        let components = design.snapshot.components()?;
        let component = file.class.component.as_deref().and_then(|name| components.named(name));
        if component.is_some_and(|component| !component.enabled) {
            self.idle = Some(Loser::MODULE_OFF.to_owned());
        } else if let Some(id) = ViewId::of_file(components, &file)
            && let [winner, shadowed @ ..] = &design.resolve(&id, None)?[..]
            && shadowed.iter().any(|other| other.path == file.path)
        {
            self.idle = Some(format!("{} by {}", Loser::OVERRIDDEN, winner.path));
        }
        Ok(self)
    }

    fn write(&self, out: &mut Text) {
        let how = match self.kind {
            None => "no code has it as a literal, so it is data or is computed; first row",
            Some(PhraseKind::Php) if self.is_thrown => "thrown",
            Some(PhraseKind::Untranslated) if self.is_thrown => "thrown, never translated",
            Some(PhraseKind::Untranslated) => "never translated",
            Some(PhraseKind::Php) => "__()",
            Some(PhraseKind::Script) => "$t()",
            Some(PhraseKind::Binding) => "Knockout binding",
            Some(PhraseKind::Xml) => "XML",
            Some(PhraseKind::Email) => "{{trans}}",
        };
        let symbol = self.symbol.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        let idle = self.idle.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
        out.fact(format_args!("{symbol}{how}{idle}"), &self.place);
    }
}

impl Phrase {
    fn new(
        catalog: &Catalog,
        found: &Match<'_>,
        design: &Design<'_>,
        locale: Option<&str>,
    ) -> Self {
        let (mut translations, mut losers) = (Vec::new(), Vec::new());
        let rows =
            catalog.rows(found.phrase).filter(|(it, _)| locale.is_none_or(|l| l == it.locale));
        for (locale, rows) in &rows.chunk_by(|(dictionary, _)| &dictionary.locale) {
            let mut rows = rows.sorted_by_key(|(it, _)| strength(it, design)).collect_vec();
            let winner = rows.pop_if(|(dictionary, _)| strength(dictionary, design).is_some());
            rows.retain(|(_, row)| winner.is_none_or(|(_, winner)| winner.text != row.text));
            translations.extend(winner.map(|(dictionary, row)| {
                Translation {
                    locale: locale.clone(),
                    text: row.text.clone(),
                    layer: dictionary.layer,
                    depends_on_page: dictionary.layer == Layer::Module
                        && rows
                            .iter()
                            .any(|(it, _)| it.layer == Layer::Module && it.file != dictionary.file),
                    place: place_of((dictionary, row)),
                }
            }));
            losers.extend(rows.into_iter().map(|(dictionary, row)| {
                let reason = match (dictionary.layer, strength(dictionary, design)) {
                    (_, Some(_)) => Loser::OVERRIDDEN.to_owned(),
                    (Layer::Theme, None) => format!("only in the theme {}", dictionary.component),
                    (_, None) => Loser::MODULE_OFF.to_owned(),
                };
                let what = format!("{locale}: {}", quoted(&row.text));
                Loser::new(what, reason, place_of((dictionary, row)))
            }));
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

    fn write(&self, locale: Option<&str>, out: &mut Text) {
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

fn quoted(text: &str) -> String {
    format!("\"{}\"", clip(text, LONGEST_QUOTE))
}

impl Answer for Found {
    fn render(&self, out: &mut Text) {
        if self.page.total == 0 {
            let locales = self.locale.as_ref().map_or("any locale", String::as_str);
            out.line(format_args!(
                "No phrase in the code, and no translation for {locales}, fits that text. It may be \
                 written out in a template (grep with include=*), or lie in the database: content, \
                 an attribute's label, a setting or an inline translation."
            ));
            return;
        }
        out.within(out.room() * 5 / 6, |out| {
            let mut open = None;
            out.page(&self.page, |out, emitter| {
                let phrase = self.phrases.iter().position(|it| it.phrase == emitter.phrase);
                if let Some(new) = phrase.filter(|_| phrase != open) {
                    self.phrases[new].write(self.locale.as_deref(), out);
                }
                open = phrase;
                out.nested(|out| emitter.write(out));
            });
        });
        if !self.also.is_empty() {
            let shown = self.also.iter().take(MOST_HINTS).map(|text| quoted(&clip(text, 80)));
            let count = counted(self.also.len(), "longer phrase");
            out.line(format_args!("Also in {count}: {}", { shown }.join(", ")));
        }
        self.theme.write(out);
        if self.phrases.iter().any(|phrase| !phrase.translations.is_empty()) {
            out.line("An inline translation in the database comes before every dictionary.");
        }
    }
}
