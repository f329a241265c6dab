//! `find_translation`: from visible text to its phrase, its translations and the code that emits it.

mod phrase;

use magesnap_analysis::phrases::{
    Catalog, Emitter, Fit, Match, Phrase, emitters_of, idle_last, quoted, spelled_locale,
};
use magesnap_analysis::{Result, Shop, phrases};
use magesnap_format::records::phrase::PhraseKind;
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::phrase::write_phrase;
use super::theme::{InTheme, Themed};
use crate::answer::{Answer, Page, Paging, Render, Text, bracketed, clip, counted, json};
use crate::tool::Tool;

const DEFAULT_LIMIT: usize = 25;
/// Beside a phrase that is the text itself, longer ones that hold it are only a hint.
const MAX_HINTS: usize = 5;
const MAX_WRITTEN: usize = 15;

pub fn tool() -> Tool {
    let description = "Visible text, translated or with values filled in, to its source phrase, its translations and the code that emits it.";
    Tool::new("find_translation", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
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

pub struct Phrases {
    /// The places of all the phrases, those of the best phrase first.
    page: Page<Emitter>,
    /// The phrases on this page.
    phrases: Vec<Phrase>,
    /// Longer phrases that hold the text.
    also: Vec<String>,
    /// Where the text stands without being a phrase.
    written_out: Vec<Place>,
    locale: Option<String>,
}

json::answers! {
    Phrases { ..page, phrases, also, written_out, locale }
}

json::objects! { Emitter { phrase, kind, is_thrown, symbol, idle, ..place } }

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Themed<Phrases>> {
    let locale = args.locale.as_deref().map(spelled_locale).transpose()?;
    let chosen = args.theme.choose(shop, |_| Ok(true))?;
    let catalog = Catalog::load(shop)?;
    let mut matches = catalog.find(&args.phrase, locale.as_deref());
    let is_whole = matches.first().is_some_and(|best| best.fit <= Fit::Words);
    let hints = matches.extract_if(.., |found| is_whole && found.fit == Fit::Fragment);
    let also = hints.map(|found| found.phrase.to_owned()).collect();

    let mut all = Vec::new();
    for found in &matches {
        let emitters = emitters_of(&catalog, found.phrase);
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

impl Render for Emitter {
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
        out.some(&self.written_out, MAX_WRITTEN, |out, place| {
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
                    write_phrase(&self.phrases[new], self.locale.as_deref(), out);
                }
                open = phrase;
                out.nested(|out| emitter.write(out));
            });
        });
        let hints = self.also.iter().take(MAX_HINTS).map(|text| quoted(&clip(text, 80)));
        out.list(format_args!("Also in {}:", counted(self.also.len(), "longer phrase")), hints);
        if self.phrases.iter().any(Phrase::is_translated) {
            out.line("An inline translation in the database comes before every dictionary.");
        }
    }
}
