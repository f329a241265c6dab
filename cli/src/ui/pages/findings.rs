//! What `check` finds, by severity and by rule.

use magesnap_analysis::{Result, paths};
use magesnap_check::{Baseline, Finding, rule_named};
use magesnap_format::Scope;
use magesnap_server::tools::wiring::validate_config::summary;
use maud::html;

use crate::ui::page::Page;
use crate::ui::parts::choices::{Filter, beside, filtered};
use crate::ui::parts::findings::{self, Checked, prose};
use crate::ui::visit::Visit;

const FILTERS: [Filter<Finding>; 2] =
    [("severity", |it| it.severity.to_string()), ("rule", |it| it.rule.clone())];

pub fn view(visit: Visit<'_>) -> Result<Page> {
    let path = visit.parameter("path").map(paths::normalized).transpose()?;
    if let Some(path) = &path
        && paths::files_within(visit.shop, path, Scope::All)?.is_empty()
    {
        return Ok(Page::new(
            "Findings",
            html! { p.notice { "This snapshot has nothing at " (path) "." } },
        ));
    }
    let Checked { findings: all, accepted } = match &path {
        Some(path) => findings::within(visit, path)?,
        None => findings::of_shop(visit)?,
    };
    let (passing, controls) = filtered(visit, &all, &FILTERS);
    let own = all.partition_point(|it| it.own);
    let lead = html! {
        p.summary {
            @if let Some(path) = &path { (summary(&all)) " in " (path) "." } @else {
                (summary(&all[..own])) " in the shop's own code."
                @if own < all.len() { " " (summary(&all[own..])) " in its dependencies." }
            }
            @if accepted > 0 { " " (Baseline::FILE) " accepts " (accepted) " more." }
        }
        @if let Some(rule) = visit.parameter("rule").and_then(rule_named) {
            div.card { h2 { (prose(rule.meaning)) } p { (prose(rule.explanation)) } }
        }
        @if !all.is_empty() { (beside(visit, &controls, &passing, |it| findings::one(visit, it))?) }
    };
    Ok(Page::new("Findings", lead))
}
