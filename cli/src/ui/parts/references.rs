//! The places that name a symbol.

use itertools::Itertools;
use magesnap_analysis::references::{Occurrence, references};
use magesnap_analysis::uses::{Reference, Uses};
use magesnap_analysis::words::counted;
use magesnap_analysis::{Result, Symbol};
use maud::{Markup, html};

use super::code::Source;
use super::names::tag;
use crate::ui::page::{Page, Section};
use crate::ui::subjects;
use crate::ui::visit::Visit;

/// A symbol's own page has the first few files, and a link to all.
const FIRST_FILES: usize = 8;
const LINES_PER_FILE: usize = 6;

/// The occurrences in each file, with the tests last.
pub fn by_file<'a>(visit: Visit<'a>, symbol: &Symbol) -> Result<Vec<Vec<Occurrence<'a>>>> {
    let files = references(visit.shop, symbol)?.into_iter().chunk_by(|it| &it.file.file.path);
    let files = files.into_iter().map(|(_, found)| found.collect_vec());
    Ok(files.sorted_by_key(|found| found[0].file.class.development).collect())
}

pub fn add<'p>(visit: Visit<'_>, page: &'p mut Page, symbol: &Symbol) -> Result<&'p mut Section> {
    if !visit.shop.snapshot.has_spans() {
        return Ok(page.list("Named in", &uses(visit, &symbol.to_string())?, |it| row(visit, it)));
    }
    let files = by_file(visit, symbol)?;
    let body = html! {
        (with_source(visit, &files[..files.len().min(FIRST_FILES)])?)
        @if files.len() > FIRST_FILES { p { (link(visit, symbol, "All files that name it")) } }
    };
    Ok(page.add("Named in", body).count(files.len()))
}

/// A format 1 snapshot does not know them.
pub fn link(visit: Visit<'_>, symbol: &Symbol, label: &str) -> Markup {
    let path = format!("references/{}/{symbol}", subjects::kind(symbol).word);
    html! { @if visit.shop.snapshot.has_spans() { a href=(visit.links.to(&path, &[])) { (label) } } }
}

pub fn with_source(visit: Visit<'_>, files: &[Vec<Occurrence<'_>>]) -> Result<Markup> {
    Ok(html! {
        @for found in files {
            @let lines = found.iter().map(|it| it.line as usize).dedup().collect_vec();
            @let spans = found.iter().map(|it| it.span).collect_vec();
            article.item {
                p {
                    (visit.path(&found[0].place()))
                    @if found[0].file.class.development { " " (tag("test")) }
                    @if !found.iter().any(Occurrence::is_certain) { " " (tag("perhaps")) }
                }
                @if let Some(source) = Source::at(visit, &found[0].place())? {
                    (source.excerpt(lines.iter().copied().take(LINES_PER_FILE), &spans))
                }
                @if lines.len() > LINES_PER_FILE {
                    p.faint { "and " (counted(lines.len() - LINES_PER_FILE, "more line")) }
                }
            }
        }
    })
}

/// The code and XML that use a word, also through the constants that hold it.
pub fn uses(visit: Visit<'_>, word: &str) -> Result<Vec<Reference>> {
    let uses = Uses::find(visit.shop, word)?;
    let (xml, declarations) = (uses.xml.iter().map_into(), uses.declarations.iter().map_into());
    Ok(uses.sites().map_into().chain(xml).chain(declarations).collect())
}

pub fn row(visit: Visit<'_>, it: &Reference) -> Markup {
    let fact = html! {
        @match &it.symbol {
            Some(symbol) => { (visit.code(symbol)) " " span.faint { (it.usage) } }
            None => (it.usage),
        }
        @if it.module_off { " " (tag("module off")) }
    };
    visit.row(fact, &it.place)
}
