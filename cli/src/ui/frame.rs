//! What stands around every page: the search box, the site's links and the choice of snapshot.

use std::time::Duration;

use axum::http::StatusCode;
use magesnap_analysis::{Deadline, Error};
use magesnap_server::service::Service;
use maud::{DOCTYPE, Markup, html};

use super::links::Links;
use super::page::Page;
use super::visit::{Parameters, Visit};
use super::{pages, subjects};

/// Longer than a tool's: nobody can ask for less of the first comparison or check of a whole shop.
const TIME_LIMIT: Duration = Duration::from_secs(300);

pub fn draw(service: &Service, path: &str, mut parameters: Parameters) -> (StatusCode, Markup) {
    parameters.retain(|_, value| !value.trim().is_empty());
    let [snapshot, theme] = ["snapshot", "theme"].map(|name| parameters.shift_remove(name));
    // Among several, the page and its links name the one that answers, chosen or not.
    let first = service.mounts.first().filter(|_| service.mounts.len() > 1);
    let snapshot = snapshot.as_deref().or(first.map(|mount| &*mount.name));
    let links = Links { snapshot, theme: theme.as_deref(), area: None };
    let served = match service.served(snapshot) {
        Ok(served) => served,
        Err(error) => {
            let page = Page::new("No such snapshot", html! { p.notice { (error) } });
            return (status(&error), frame(Links { snapshot: None, ..links }, None, &page));
        }
    };
    let shop = &service.begin_call(&served, Deadline::after(TIME_LIMIT));
    let visit = Visit { service, shop, links, path, parameters: &parameters };
    let (status, page) = match pages::view(visit) {
        Ok(page) => (StatusCode::OK, page),
        Err(error) => (status(&error), pages::failure(visit, &error)),
    };
    (status, frame(links, Some(visit), &page))
}

fn status(error: &Error) -> StatusCode {
    match error {
        Error::Snapshot(_) => StatusCode::INTERNAL_SERVER_ERROR,
        Error::TimedOut => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::NOT_FOUND,
    }
}

fn frame(links: Links<'_>, visit: Option<Visit<'_>>, page: &Page) -> Markup {
    let among_several = visit.filter(|visit| visit.service.mounts.len() > 1);
    let site =
        [("modules", "Modules"), ("findings", "Findings"), ("diff", "Compare"), ("tools", "Tools")];
    let site = site.iter().filter(|(path, _)| *path != "diff" || among_several.is_some());
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title {
                    (page.title) " · "
                    @if let Some(name) = links.snapshot { (name) " · " }
                    "magesnap"
                }
                link rel="stylesheet" href="/style.css";
            }
            body {
                a.skip href="#content" { "Skip to the content" }
                header {
                    a.brand href=(links.to("", &[])) { "magesnap" }
                    form role="search" action="/search" {
                        input type="search" name="q" value=[visit.and_then(|it| it.parameter("q"))]
                            accesskey="s" aria-label="Search"
                            placeholder="A class, event, table, URL, or just words";
                        (links.hidden_fields())
                    }
                    nav.site aria-label="Site" {
                        @for (path, label) in site {
                            @let is_here = visit.is_some_and(|it| it.path == *path);
                            a href=(links.to(path, &[])) aria-current=[is_here.then_some("page")] {
                                (label)
                            }
                        }
                    }
                    @if let Some(visit) = among_several { (switch(visit, page)) }
                }
                main #content tabindex="-1" { (page.draw()) }
            }
        }
    }
}

/// The same page in each snapshot, or a search in one that lacks the page's subject.
fn switch(visit: Visit<'_>, page: &Page) -> Markup {
    let lacking = |name: &str| {
        let (subject, served) = (page.subject.as_ref()?, visit.service.served(Some(name)).ok()?);
        let shown = subjects::shown_as(&served.shop(visit.shop.deadline.clone()), subject).ok()?;
        shown.is_none().then(|| subject.to_string())
    };
    html! {
        nav.switch aria-label="Snapshot" {
            @for name in visit.service.mounts.iter().map(|mount| mount.name.as_str()) {
                @let there = Visit { links: Links { snapshot: Some(name), ..visit.links }, ..visit };
                @if visit.links.snapshot == Some(name) {
                    span aria-current="true" { (name) }
                } @else if let Some(subject) = lacking(name) {
                    a.absent href=(there.links.to("search", &[("q", &subject)]))
                        title={ "Not in " (name) } { (name) }
                } @else {
                    a href=(there.with(&[])) { (name) }
                }
            }
        }
    }
}
