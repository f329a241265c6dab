//! Any other symbol: its declarations, what it runs, and the places that name it.

use magesnap_analysis::graph::entries;
use magesnap_analysis::references::definitions;
use magesnap_analysis::words::counted;
use magesnap_analysis::{IdKind, Result, Symbol, editor};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::place::Place;
use maud::{Markup, html};

use crate::ui::page::{Page, facts};
use crate::ui::parts::choices::part;
use crate::ui::parts::code::Source;
use crate::ui::parts::names::joined;
use crate::ui::parts::{flow, references};
use crate::ui::visit::Visit;

/// The others are among the places that name it.
const MAX_DECLARATIONS: usize = 10;
const FILES_PER_PART: usize = 40;

pub fn view(visit: Visit<'_>, symbol: &Symbol) -> Result<Page> {
    let shop = visit.shop;
    let declared = if shop.snapshot.has_spans() { definitions(shop, symbol)? } else { Vec::new() };
    let mut page = Page::about(symbol, summary(visit, symbol, declared.first())?);
    let sources = html! {
        @for place in declared.iter().take(MAX_DECLARATIONS) {
            @if let Some(source) = Source::at(visit, place)? {
                article.item {
                    p { (visit.path(place)) }
                    (source.excerpt(source.declaration(place.line as usize), place.span.as_slice()))
                }
            }
        }
    };
    let is_phrase = matches!(symbol, Symbol::Id(IdKind::Phrase, _));
    page.add(if is_phrase { "Translations" } else { "Declared in" }, sources).count(declared.len());
    if let Some(subject) = started(symbol) {
        let start = entries::find_of_kind(shop, &symbol.to_string(), subject, None)?;
        if let Some(first) = start.first() {
            page.add("Flow", flow::tree(visit, &start, first.area)?);
        }
    }
    references::add(visit, &mut page, symbol)?;
    Ok(page)
}

/// What holds it, and what an editor would tell of it.
fn summary(visit: Visit<'_>, symbol: &Symbol, declared: Option<&Place>) -> Result<Markup> {
    let holder = match symbol {
        Symbol::Constant(it) => Some(visit.class(&it.class)),
        Symbol::Id(IdKind::Column, id) => {
            id.split_once('.').map(|it| visit.id(IdKind::Table, it.0))
        }
        Symbol::Id(IdKind::GraphQlField, id) => {
            id.split_once('.').map(|it| visit.id(IdKind::GraphQlType, it.0))
        }
        _ => None,
    };
    let has_facts =
        matches!(symbol, Symbol::Id(IdKind::AclResource | IdKind::MenuItem | IdKind::CronJob, _));
    let file = declared.filter(|_| has_facts).map(|it| visit.shop.snapshot.file(&it.file));
    let known = file.transpose()?.flatten().map(|file| editor::facts(visit.shop, symbol, &file));
    let known = known.transpose()?.unwrap_or_default();
    let known =
        known.iter().map(|it| (&*it.title, joined(it.lines.iter().map(|it| html! { (it.text) }))));
    let explanation = visit.links.to("tool/explain", &[("name", &symbol.to_string())]);
    Ok(html! {
        (facts(&Vec::from_iter(holder.map(|it| ("Part of", it)).into_iter().chain(known))))
        p.meta { a href=(explanation) { "Explain it as to an agent" } }
    })
}

fn started(symbol: &Symbol) -> Option<Subject> {
    match symbol {
        Symbol::Id(IdKind::CronJob, _) => Some(Subject::Cron),
        Symbol::Id(IdKind::Command, _) => Some(Subject::Command),
        Symbol::Id(IdKind::Topic | IdKind::Consumer, _) => Some(Subject::Topic),
        Symbol::Id(IdKind::GraphQlOperation | IdKind::GraphQlField, _) => Some(Subject::GraphQl),
        _ => None,
    }
}

pub fn all_references(visit: Visit<'_>, symbol: &Symbol) -> Result<Page> {
    let mut page = Page::about(symbol, html! {});
    (page.kind, page.title, page.above) =
        (String::new(), "References".into(), visit.symbol(symbol));
    if !visit.shop.snapshot.has_spans() {
        references::add(visit, &mut page, symbol)?;
        return Ok(page);
    }
    let files = references::by_file(visit, symbol)?;
    let (shown, parts) = part(visit, &files, FILES_PER_PART);
    let places = files.iter().map(Vec::len).sum();
    page.lead = html! {
        p.summary { (counted(places, "place")) " in " (counted(files.len(), "file")) "." }
        div.card { (references::with_source(visit, shown)?) }
        (parts)
    };
    Ok(page)
}
