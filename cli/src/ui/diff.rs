//! What changes between two of the served snapshots.

use magesnap_analysis::Result;
use magesnap_server::diff::{self, Change, Entry};
use maud::{Markup, html};

use super::links::Links;
use super::visit::{Page, Visit};

pub fn view(visit: &Visit<'_>, _: &str) -> Result<Page> {
    let service = visit.service;
    let names = || service.mounts.iter().map(|mount| mount.name.as_str());
    let old = visit.parameter("old").or(names().next());
    let new = visit.parameter("new").or(names().next_back());
    let report = diff::compare(&service.served(old)?.snapshot, &service.served(new)?.snapshot)?;
    let place = |change: &Change| {
        Links { snapshot: if change.is_cited_from_old() { old } else { new } }.place(&change.place)
    };
    let body = html! {
        p { (report.summary()) }
        @for (severity, entries) in report.sections() {
            section {
                h2 { span.tag.(severity.word()) { (severity.word()) } }
                ul.changes { @for entry in &entries { li { (item(entry, &place)) } } }
            }
        }
    };
    let title = format!("{} → {}", old.unwrap_or_default(), new.unwrap_or_default());
    Ok(Page { kind: "diff", title, body })
}

fn item(entry: &Entry<'_>, place: &impl Fn(&Change) -> Markup) -> Markup {
    let line = entry.line(str::to_owned);
    let Some(change) = entry.single() else {
        let members = html! { @for change in entry.changes() { li { (change.subject) " " (place(change)) } } };
        return html! { details { summary { (line) } ul { (members) } } };
    };
    html! {
        p { (line) " " (place(change)) }
        @for detail in entry.details() {
            p.code.gone[detail.starts_with("- ")].come[detail.starts_with("+ ")] { (detail) }
        }
    }
}
