//! `find_translation`: from visible text to its phrase, its translations and the code that emits it.

mod phrase;

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::facts::OUTLINE;
use magesnap_format::records::file::Language;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::phrase::PhraseKind;
use magesnap_format::records::place::Place;
use magesnap_lookup::design::{Design, ViewId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::phrase::{Phrase, place_of, quoted};
use super::theme::{InTheme, Themed};
use crate::answer::{Answer, Page, Paging, Text, bracketed, clip, counted};
use crate::tool::Tool;
use magesnap_analysis::phrases::{self, Catalog, Fit, Match, Site};
use magesnap_analysis::{Error, Result, Shop};

const DEFAULT_LIMIT: usize = 25;
/// Beside a phrase that is the text itself, longer ones that hold it are only a hint.
const MOST_HINTS: usize = 5;
const MOST_WRITTEN: usize = 15;

pub fn tool() -> Tool {
    let description = "Visible text, translated or with values filled in, to its source phrase, its translations and the code that emits it.";
    Tool::new("find_translation", description, run)
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// The text as it is shown, or a part of it.
    phrase: String,
    /// Such as de_DE. Without it every locale counts.
    locale: Option<String>,
    #[serde(flatten)]
    theme: InTheme,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Phrases {
    /// The places of all the phrases, those of the best phrase first.
    #[serde(flatten)]
    page: Page<Emitter>,
    /// The phrases on this page.
    phrases: Vec<Phrase>,
    /// Longer phrases that hold the text.
    also: Vec<String>,
    /// Where the text stands without being a phrase.
    written_out: Vec<Place>,
    locale: Option<String>,
}

#[derive(Serialize)]
struct Emitter {
    phrase: String,
    /// Nothing for a phrase that only dictionaries have, whose place is that of a row.
    kind: Option<PhraseKind>,
    is_thrown: bool,
    /// The method, function or XML element around it.
    symbol: Option<String>,
    /// Why the line takes no effect.
    idle: Option<String>,
    #[serde(flatten)]
    place: Place,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Themed<Phrases>> {
    let locale = args.locale.as_deref().map(spelled).transpose()?;
    let chosen = args.theme.choose(shop, |_| Ok(true))?;
    let catalog = Catalog::of(shop)?;
    let mut matches = catalog.find(&args.phrase, locale.as_deref());
    let is_whole = matches.first().is_some_and(|best| best.fit <= Fit::Words);
    let hints = matches.extract_if(.., |found| is_whole && found.fit == Fit::Fragment);
    let also = hints.map(|found| found.phrase.to_owned()).collect();

    let mut all = Vec::new();
    for found in &matches {
        let emitters = emitters(&catalog, found.phrase);
        // A fragment may fit thousands of phrases, whose places are left in their order.
        let is_close = found.fit <= Fit::Inside;
        all.extend(if is_close { idle_last(emitters, &chosen.design)? } else { emitters });
    }
    let is_literal = |found: &Match<'_>| found.fit <= Fit::Words || found.fit == Fit::Fragment;
    let mut written_out = if matches.iter().any(is_literal) {
        Vec::new()
    } else {
        phrases::written_out(shop, args.phrase.trim())?
    };
    written_out.retain(|place| all.iter().all(|emitter| emitter.place != *place));
    let page = args.paging.page(all, DEFAULT_LIMIT);
    let page = page.try_map(|emitter| emitter.described(shop, &chosen.design))?;
    matches.retain(|found| page.results.iter().any(|emitter| emitter.phrase == found.phrase));
    let phrase = |found| Phrase::new(&catalog, found, &chosen.design, locale.as_deref());
    let phrases = matches.iter().map(phrase).collect();
    let answer = Phrases { page, phrases, also, written_out, locale };
    Ok(Themed { answer, note: chosen.note })
}

/// `de-de` as Magento spells it.
fn spelled(locale: &str) -> Result<String> {
    match locale.trim().split(['_', '-']).collect_vec()[..] {
        [language, country] => {
            Ok(format!("{}_{}", language.to_lowercase(), country.to_uppercase()))
        }
        [_, _, _] => Ok(locale.trim().replace('-', "_")),
        _ => Err(Error::invalid("`locale` needs a language and a country, as in de_DE.")),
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

fn idle_last(emitters: Vec<Emitter>, design: &Design<'_>) -> Result<Vec<Emitter>> {
    let (mut live, mut idle) = (Vec::new(), Vec::new());
    for emitter in emitters {
        match design.snapshot.file(&emitter.place.file)? {
            Some(file) if why_idle(file, design)?.is_some() => idle.push(emitter),
            _ => live.push(emitter),
        }
    }
    live.append(&mut idle);
    Ok(live)
}

fn why_idle(file: FileRef<'_>, design: &Design<'_>) -> Result<Option<String>> {
    let components = design.snapshot.components()?;
    let component = file.class.component.as_deref().and_then(|name| components.named(name));
    if component.is_some_and(|component| !component.enabled) {
        return Ok(Some(Loser::MODULE_OFF.to_owned()));
    }
    let Some(id) = ViewId::of_file(components, &file) else { return Ok(None) };
    let files = design.resolve(&id, None)?;
    let is_shadowed = files.iter().skip(1).any(|other| other.path == file.path);
    Ok(is_shadowed.then(|| format!("{} by the theme", Loser::OVERRIDDEN)))
}

impl Emitter {
    fn described(mut self, shop: &Shop<'_>, design: &Design<'_>) -> Result<Self> {
        let Some(file) = design.snapshot.file(&self.place.file)? else { return Ok(self) };
        if matches!(file.class.language, Language::Php | Language::JavaScript | Language::Xml) {
            let mut around = file.facts(&OUTLINE)?.into_iter();
            self.symbol = around.rfind(|it| it.lines.contains(self.place.line)).map(|it| it.name);
        }
        self.idle = why_idle(file, design)?;
        let area = file.class.area.unwrap_or(design.area);
        if self.idle.is_none()
            && matches!(self.kind, Some(PhraseKind::Script | PhraseKind::Binding))
            && !phrases::reaches_browser(shop, &self.phrase, area, &file.path)?
        {
            let reason = "never translated: Magento does not collect it for js-translation.json; \
                          write it as $t('…') in a script";
            self.idle = Some(reason.to_owned());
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
        let idle = bracketed(self.idle.as_ref());
        out.fact(format_args!("{symbol}{how}{idle}"), &self.place);
    }
}

impl Answer for Phrases {
    fn render(&self, out: &mut Text) {
        out.some(&self.written_out, MOST_WRITTEN, |out, place| {
            out.fact("Written out, and not marked for translation", place);
        });
        if self.page.total == 0 {
            let locales = self.locale.as_ref().map_or("any locale", String::as_str);
            if self.written_out.is_empty() {
                out.line(format_args!(
                    "No phrase, template or script, and no translation for {locales}, has that text. \
                     It may lie in the database: content, an attribute's label, a setting or an \
                     inline translation. For strings in PHP: grep."
                ));
            }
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
        let hints = self.also.iter().take(MOST_HINTS).map(|text| quoted(&clip(text, 80)));
        out.list(format_args!("Also in {}:", counted(self.also.len(), "longer phrase")), hints);
        if self.phrases.iter().any(Phrase::is_translated) {
            out.line("An inline translation in the database comes before every dictionary.");
        }
    }
}
