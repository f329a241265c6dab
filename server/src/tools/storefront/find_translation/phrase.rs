//! One phrase, as text.

use itertools::Itertools;
use magesnap_analysis::phrases::{Fit, Phrase, Translation, quoted};
use magesnap_format::records::ineffective::Ineffective;

use crate::answer::{Text, counted, json};

json::objects! {
    Phrase { phrase, fit, seen_in, places, translations, ineffective as "losers" }
    Translation { locale, text, layer, depends_on_page, ..place }
}

pub fn write_phrase(phrase: &Phrase, locale: Option<&str>, out: &mut Text) {
    let fit = match phrase.fit {
        Fit::Exact => None,
        Fit::Words => Some("the same words"),
        Fit::Filled => Some("with values filled in"),
        Fit::Inside => Some("a part of the text"),
        Fit::Fragment => Some("holds the text"),
        Fit::Similar => Some("only similar"),
    };
    let seen_in = phrase.seen_in.as_ref().map(|locale| format!("as translated for {locale}"));
    let places = counted(phrase.places, "place");
    let remarks = seen_in.as_deref().into_iter().chain(fit).chain([&*places]).join(", ");
    out.heading(format_args!("{} ({remarks})", quoted(&phrase.phrase)));
    out.nested(|out| {
        for Translation { locale, text, layer, depends_on_page, place } in &phrase.translations {
            let unless = if *depends_on_page { "; the page's own module comes first" } else { "" };
            out.fact(format_args!("{locale}: {} ({layer}{unless})", quoted(text)), place);
        }
        if let Some(locale) = locale.filter(|_| phrase.translations.is_empty()) {
            out.line(format_args!("{locale}: no dictionary translates it"));
        }
        out.some(&phrase.ineffective, 6, |out, Ineffective { what, reason, place }| {
            out.fact(format_args!("not in effect: {what} ({reason})"), place);
        });
    });
}
