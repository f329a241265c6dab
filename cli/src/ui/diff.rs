//! What changes between two of the served snapshots.

use magesnap_analysis::diff::{Change, Detail};
use magesnap_analysis::{Deadline, Result};
use magesnap_server::answer;
use magesnap_server::diff::{Entry, Report, severity_word};
use magesnap_server::service::TIME_LIMIT;
use maud::{Markup, html};

use super::links::Links;
use super::visit::{Page, Visit};

pub fn view(visit: &Visit<'_>, _: &str) -> Result<Page> {
    let service = visit.service;
    let names = || service.mounts.iter().map(|mount| mount.name.as_str());
    let old = visit.parameter("old").or(names().next());
    let new = visit.parameter("new").or(names().next_back());
    let (before, after) = (service.served(old)?, service.served(new)?);
    let deadline = Deadline::after(TIME_LIMIT);
    let changes =
        magesnap_check::differences(&before.shop(deadline.clone()), &after.shop(deadline))?;
    let report = Report { page: answer::Page::whole(changes) };
    let place = |change: &Change| {
        Links { snapshot: if change.is_cited_from_old { old } else { new } }.place(&change.place)
    };
    let body = html! {
        p { (report.summary()) }
        @for part in report.sections() {
            @let word = severity_word(part.severity);
            section {
                h2 { span.tag.(word) { (word) } @if part.is_own { " in own code" } }
                ul.changes { @for entry in &part.entries { li { (item(entry, &place)) } } }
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
        @for (detail, line) in entry.details() {
            p.code.gone[matches!(detail, Detail::Removed(_))].come[matches!(detail, Detail::Added(_))] { (line) }
        }
    }
}
