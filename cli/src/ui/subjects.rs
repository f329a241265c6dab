//! The page of a class, module, event, table, route or layout handle, and of a search.

use magesnap_analysis::Result;
use magesnap_format::records::file::Area;
use maud::{Markup, html};

use super::pictures::{self, Picture};
use super::visit::{Page, Visit};
use super::{answers, links};

/// One tool's answer about the page's subject.
struct Section {
    title: &'static str,
    tool: &'static str,
    /// The parameter that takes the subject's name.
    parameter: &'static str,
    more: &'static [(&'static str, &'static str)],
    picture: Option<Picture>,
}

impl Section {
    fn new(title: &'static str, tool: &'static str, parameter: &'static str) -> Self {
        Self { title, tool, parameter, more: &[], picture: None }
    }

    fn drawn(self, picture: Picture) -> Self {
        Self { picture: Some(picture), ..self }
    }
}

pub fn class(visit: &Visit<'_>, name: &str) -> Result<Page> {
    let sections = [
        Section::new("Declaration", "find_class", "className"),
        Section::new("Plugins", "find_plugin", "targetClass").drawn(pictures::plugin_chains),
        Section::new("Wiring", "find_di_wiring", "className"),
        Section::new("Impact", "impact_analysis", "className"),
    ];
    page(visit, "class", name, &sections)
}

pub fn module(visit: &Visit<'_>, name: &str) -> Result<Page> {
    let sections = [
        Section::new("Structure", "module_structure", "moduleName").drawn(pictures::dependencies),
        Section::new("Findings", "validate_config", "path"),
        Section::new("Files", "list_files", "module"),
    ];
    page(visit, "module", name, &sections)
}

pub fn event(visit: &Visit<'_>, name: &str) -> Result<Page> {
    page(
        visit,
        "event",
        name,
        &[Section::new("Flow", "find_event_flow", "eventName").drawn(pictures::flow)],
    )
}

pub fn table(visit: &Visit<'_>, name: &str) -> Result<Page> {
    let sections = [
        Section::new("Schema", "find_db_schema", "tableName"),
        Section::new("Usage", "find_table_usage", "tableName"),
        Section::new("Triggers", "find_trigger", "tableName"),
    ];
    page(visit, "table", name, &sections)
}

pub fn route(visit: &Visit<'_>, name: &str) -> Result<Page> {
    let flow = Section::new("Flow", "trace_flow", "entryPoint").drawn(pictures::flow);
    page(visit, "route", name, &[Section { more: &[("depth", "deep")], ..flow }])
}

pub fn layout(visit: &Visit<'_>, name: &str) -> Result<Page> {
    let tree = Section::new("Merged layout", "find_layout", "handle").drawn(pictures::layout_tree);
    page(visit, "layout", name, &[tree])
}

pub fn search(visit: &Visit<'_>, _: &str) -> Result<Page> {
    let query = visit.parameter("q").unwrap_or_default().trim();
    let sections = [
        Section::new("What it is", "explain", "name"),
        Section::new("Best files", "search", "query"),
    ];
    let body = html! {
        @if query.is_empty() { p.notice { "Type a name or a few words into the box above." } }
        @else {
            @if let Ok(Some(kind)) = links::page_kind(&visit.shop, query) {
                p { a.button href=(visit.links.to(&format!("{kind}/{query}"), &[])) { "Open the page of this " (kind) } }
            }
            @for section in &sections {
                (draw(visit, section, query).unwrap_or_default())
            }
        }
    };
    Ok(Page { kind: "search", title: query.to_owned(), body })
}

/// If the first section knows no such thing, there is no page.
fn page(visit: &Visit<'_>, kind: &'static str, name: &str, sections: &[Section]) -> Result<Page> {
    let mut drawn = Vec::new();
    for section in sections {
        match draw(visit, section, name) {
            Err(error) if drawn.is_empty() => return Err(error),
            outcome => drawn.push(outcome.unwrap_or_else(|error| {
                html! { section id=(section.tool) { h2 { (section.title) } p.notice { (error) } } }
            })),
        }
    }
    let (path, area) = (format!("{kind}/{name}"), visit.parameter("area"));
    let body = html! {
        div.bar {
            @if sections.len() > 1 {
                nav aria-label="Sections" { @for section in sections { a href={ "#" (section.tool) } { (section.title) } } }
            }
            @if ["class", "event"].contains(&kind) {
                nav.choices aria-label="Area" {
                    a href=(visit.links.to(&path, &[])) aria-current=[area.is_none().then_some("true")] { "all areas" }
                    @for each in Area::ALL.iter().map(|each| each.as_str()) {
                        a href=(visit.links.to(&path, &[("area", each)])) aria-current=[(area == Some(each)).then_some("true")] { (each) }
                    }
                }
            }
        }
        @for section in drawn { (section) }
    };
    Ok(Page { kind, title: name.to_owned(), body })
}

fn draw(visit: &Visit<'_>, section: &Section, name: &str) -> Result<Markup> {
    let mut arguments = [&[(section.parameter, name)], section.more].concat();
    for parameter in visit.shop.tool(section.tool)?.parameters() {
        if ["area", "theme"].contains(&&*parameter.name) {
            arguments
                .extend(visit.parameter(&parameter.name).map(|value| (&*parameter.name, value)));
        }
    }
    let answer = visit.ask(section.tool, &arguments)?;
    let address = visit.links.to(&format!("tool/{}", section.tool), &arguments);
    Ok(html! {
        section id=(section.tool) {
            h2 { (section.title) " " a.place href=(address) { (section.tool) } }
            @if let Some(picture) = section.picture.and_then(|draw| draw(visit, &*answer)) { (picture) }
            (answers::outline(visit, &*answer, section.tool, &arguments))
        }
    })
}
