//! From what was typed to its page, or else to what it may mean and the files that fit its words.

use itertools::Itertools;
use magesnap_analysis::classes::{self, methods};
use magesnap_analysis::phrases::{Catalog, Fit};
use magesnap_analysis::{Error, IdKind, Result, Symbol, clip, files, resolve};
use magesnap_format::FileRef;
use magesnap_server::search::{self, Ranking, Request};
use magesnap_server::tool::DEFAULT_MAX_LENGTH;
use maud::{Markup, html};

use super::symbol;
use crate::ui::page::Page;
use crate::ui::parts::choices::part;
use crate::ui::parts::code::Source;
use crate::ui::parts::findings::prose;
use crate::ui::parts::names::tag;
use crate::ui::subjects;
use crate::ui::visit::Visit;

const HITS_PER_PART: usize = 12;
const MAX_SUGGESTIONS: usize = 30;
const MAX_PHRASES: usize = 5;

pub fn view(visit: Visit<'_>) -> Result<Page> {
    let query = visit.parameter("q").unwrap_or_default().trim().trim_matches(['`', '"', '\'']);
    if query.is_empty() || query.chars().count() > DEFAULT_MAX_LENGTH {
        let advice = html! { p.notice { "Type a name or a few words into the box above." } };
        return Ok(Page::new("Search", advice));
    }
    let is_word = !query.contains(char::is_whitespace);
    let is_plain = !query.contains(|c: char| c.is_uppercase() || "\\/:_.".contains(c));
    let (named, refusal) = match resolve::resolve(visit.shop, query) {
        Ok(symbols) => (with_pages(visit, symbols), None),
        Err(error @ (Error::Snapshot(_) | Error::TimedOut)) => return Err(error),
        Err(error) => (Vec::new(), Some(error)),
    };
    // A plain word, such as `quote`, may be meant as a word even if something has that name.
    if let [only] = &named[..]
        && !is_plain
    {
        return symbol::view(visit, only);
    }
    let mut page = Page::new(clip(query, 200), html! {});
    page.kind = "search".to_owned();
    page.list("Named so", &named, |it| row(visit, it));
    let methods =
        if is_word { methods::anywhere(visit.shop, query).unwrap_or_default() } else { Vec::new() };
    page.list("Methods", &methods, |it| {
        visit.row(visit.method(it.class.as_deref(), &it.method), &it.place)
    });
    let near = refusal.filter(|_| methods.is_empty()).map(|it| suggestions(visit, query, &it));
    let near = near.unwrap_or_default();
    page.list("Did you mean", &near, |it| row(visit, it));
    if !is_word {
        let catalog = Catalog::load(visit.shop)?;
        let found = catalog.find(query, None).into_iter().filter(|it| it.fit <= Fit::Inside);
        let phrases = found.take(MAX_PHRASES).map(|it| it.phrase).collect_vec();
        page.list("Phrases", &phrases, |it| visit.id(IdKind::Phrase, it));
    }
    let section = page.add("Best files", best_files(visit, query)?);
    // The pieces of a misspelt name fit many files that have nothing to do with it.
    if is_word && !is_plain && !near.is_empty() {
        section.fold();
    }
    Ok(page)
}

/// The page for an address that has none.
pub fn failure(visit: Visit<'_>, error: &Error) -> Page {
    let asked = visit.path.split_once('/').unwrap_or_default().1;
    let (title, words) = match error {
        Error::Unknown { kind, name, .. } => (
            "Not found",
            html! { "This snapshot has no " (kind) " " code { (clip(name, 200)) } "." },
        ),
        Error::Ambiguous { name, .. } => {
            ("Which one?", html! { "Several are called " code { (clip(name, 200)) } "." })
        }
        other => ("Nothing to show", prose(&other.to_string())),
    };
    let lead = html! {
        p.summary { (words) }
        @if !asked.is_empty() { p.meta { a href=(visit.links.to("search", &[("q", asked)])) { "Search for it" } } }
    };
    let mut page = Page::new(title, lead);
    page.list("Did you mean", &suggestions(visit, asked, error), |it| row(visit, it));
    page
}

/// The names that an error offers. Each may stand for the class or for the method of what was asked.
fn suggestions(visit: Visit<'_>, asked: &str, error: &Error) -> Vec<Symbol> {
    let (Error::Unknown { near: names, .. } | Error::Ambiguous { candidates: names, .. }) = error
    else {
        return Vec::new();
    };
    let (class, method) = classes::split_method(asked);
    let meant = |name: &String| {
        let members = class.map(|class| [format!("{name}::{method}"), format!("{class}::{name}")]);
        let mut texts = members.into_iter().flatten().chain([name.clone()]);
        texts.find_map(|text| resolve::symbols(visit.shop, &text).ok().filter(|it| !it.is_empty()))
    };
    with_pages(visit, names.iter().take(MAX_SUGGESTIONS).filter_map(meant).flatten().collect())
}

fn with_pages(visit: Visit<'_>, symbols: Vec<Symbol>) -> Vec<Symbol> {
    // A template or a script that is named by its path is meant as that file.
    let file = symbols.iter().find(|it| matches!(it, Symbol::File(_))).map(Symbol::to_string);
    let is_path = |it: &Symbol| matches!(it, Symbol::Id(IdKind::Template | IdKind::Script, id) if Some(id) == file.as_ref());
    let shown = symbols.iter().filter(|it| !is_path(it));
    shown.filter_map(|it| subjects::shown_as(visit.shop, it).ok()?).unique().collect()
}

fn row(visit: Visit<'_>, symbol: &Symbol) -> Markup {
    html! { span { (tag(subjects::kind(symbol).noun)) " " (visit.symbol(symbol)) } }
}

fn best_files(visit: Visit<'_>, query: &str) -> Result<Markup> {
    let ranking = match search::search(visit.shop, &Request { query, ..Request::default() }) {
        Err(Error::Invalid(_)) => return Ok(no_file(visit, query)),
        ranking => ranking?,
    };
    let (shown, parts) = part(visit, &ranking.files, HITS_PER_PART);
    Ok(html! {
        @if shown.is_empty() { (no_file(visit, query)) }
        @if !ranking.unknown_words.is_empty() { p.faint { "In no file: " (ranking.unknown_words.join(", ")) } }
        @for &file in shown { (hit(visit, &ranking, file)?) }
        (parts)
    })
}

fn no_file(visit: Visit<'_>, query: &str) -> Markup {
    let grep = visit.links.to("tool/grep", &[("pattern", &regex::escape(query))]);
    html! { p.notice { "No file fits. Try other words, or " a href=(grep) { "find this exact text" } "." } }
}

fn hit<'a>(visit: Visit<'a>, ranking: &Ranking<'_>, file: FileRef<'a>) -> Result<Markup> {
    let place = file.place(ranking.excerpt(file)?.line);
    let holder = resolve::symbols(visit.shop, &place.to_string()).unwrap_or_default();
    let holder = holder.iter().find(|it| matches!(it, Symbol::Class(_) | Symbol::Method(_)));
    let name = html! {
        (holder.map_or_else(|| visit.path(&place), |it| visit.symbol(it)))
        " " (tag(file.class.kind.as_str().replace('_', " ")))
        @if files::is_file_off(visit.shop, &file)? { " " (tag("module off")) }
    };
    let line = place.line as usize;
    Ok(html! {
        article.item {
            p.head { (visit.row(name, &place)) }
            (Source::new(visit, file)?.excerpt(line..line + 3, &[]))
        }
    })
}
