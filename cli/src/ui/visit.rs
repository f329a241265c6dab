//! One request: its snapshot, its parameters, and the frame around its page.

use axum::http::StatusCode;
use indexmap::IndexMap;
use magesnap_analysis::{Deadline, Error, Result};
use magesnap_server::answer::AnyAnswer;
use magesnap_server::mount::Served;
use magesnap_server::service::{Service, TIME_LIMIT};
use magesnap_server::tool::Call;
use maud::{DOCTYPE, Markup, html};

use super::links::Links;

pub type Parameters = IndexMap<String, String>;

pub struct Visit<'a> {
    pub service: &'a Service,
    pub shop: Call<'a>,
    pub links: Links<'a>,
    /// Without `snapshot`, and without those of fields that were left empty.
    pub parameters: &'a Parameters,
}

pub struct Page {
    /// What sort of thing it shows, such as `class`.
    pub kind: &'static str,
    pub title: String,
    pub body: Markup,
}

impl<'a> Visit<'a> {
    pub fn new(
        service: &'a Service,
        served: &'a Served,
        links: Links<'a>,
        parameters: &'a Parameters,
    ) -> Self {
        let shop = service.begin_call(served, Deadline::after(TIME_LIMIT));
        Self { service, shop, links, parameters }
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.get(name).map(String::as_str)
    }

    pub fn ask(&self, tool: &str, arguments: &[(&str, &str)]) -> Result<Box<dyn AnyAnswer>> {
        let arguments = arguments.iter().map(|&(name, value)| (name.to_owned(), value.into()));
        self.shop.tool(tool)?.run(&self.shop, arguments.collect())
    }
}

pub fn draw(
    service: &Service,
    mut parameters: Parameters,
    view: impl FnOnce(&Visit<'_>) -> Result<Page>,
) -> (StatusCode, Markup) {
    parameters.retain(|_, value| !value.trim().is_empty());
    let snapshot = parameters.shift_remove("snapshot");
    // Among several, the page and its links name the one that answers, chosen or not.
    let first = service.mounts.first().filter(|_| service.mounts.len() > 1);
    let links = Links { snapshot: snapshot.as_deref().or(first.map(|mount| &*mount.name)) };
    let page = service
        .served(links.snapshot)
        .and_then(|served| view(&Visit::new(service, &served, links, &parameters)));
    let (status, page) = match page {
        Ok(page) => (StatusCode::OK, page),
        Err(error) => {
            let is_damage = matches!(error, Error::Snapshot(_));
            let status =
                if is_damage { StatusCode::INTERNAL_SERVER_ERROR } else { StatusCode::NOT_FOUND };
            let body = html! { p.notice { (error) } };
            (status, Page { kind: "", title: "Nothing to show".to_owned(), body })
        }
    };
    (status, frame(links, parameters.get("q"), page))
}

fn frame(links: Links<'_>, query: Option<&String>, page: Page) -> Markup {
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
                        input type="search" name="q" value=[query] accesskey="s" aria-label="Search"
                            placeholder="A class, event, table, URL, message, or just words";
                        (links.hidden_field())
                    }
                    nav aria-label="Site" {
                        a href=(links.to("modules", &[])) { "Modules" }
                        a href=(links.to("tool/validate_config", &[])) { "Findings" }
                        a href=(links.to("tools", &[])) { "Tools" }
                        @if let Some(name) = links.snapshot { span.tag { (name) } }
                    }
                }
                main #content tabindex="-1" {
                    @if !page.kind.is_empty() { p.kind { (page.kind) } }
                    h1 { (page.title) }
                    (page.body)
                }
            }
        }
    }
}
