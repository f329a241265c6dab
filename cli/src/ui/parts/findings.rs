//! The findings of `check`, each with its source line and its fix.

use magesnap_analysis::edit::Edit;
use magesnap_analysis::{Result, clip, paths};
use magesnap_check::{Baseline, Finding, Selection, Severity};
use maud::{Markup, html};

use super::code::{Source, before_and_after};
use crate::ui::page::rows;
use crate::ui::visit::Visit;

/// Of a file that a fix creates, or a line that it changes.
const MAX_FIX_CHARS: usize = 2000;

pub struct Checked {
    pub findings: Vec<Finding>,
    /// How many more the baseline accepts.
    pub accepted: usize,
}

/// Those of the shop's own code, and the errors that the indexer met in its dependencies.
pub fn of_shop(visit: Visit<'_>) -> Result<Checked> {
    struct Kept(Vec<Finding>);
    let check = || Ok(Kept(magesnap_check::findings(visit.shop, &Selection::Own)?));
    let kept = visit.shop.cached(check)?;
    let shown = kept.0.iter().filter(|it| it.own || it.severity == Severity::Error);
    unaccepted(visit, shown.cloned().collect())
}

/// All of a file or a folder, whoever owns it.
pub fn within(visit: Visit<'_>, path: &str) -> Result<Checked> {
    let mut found = magesnap_check::findings(visit.shop, &Selection::Within(vec![path.into()]))?;
    found.retain(|it| paths::is_within(&it.place.file, path));
    unaccepted(visit, found)
}

fn unaccepted(visit: Visit<'_>, mut findings: Vec<Finding>) -> Result<Checked> {
    let baseline = visit.shop.served.root.as_deref().map(Baseline::read).transpose()?;
    let accepted = baseline.unwrap_or_default().subtract_from(&mut findings);
    Ok(Checked { findings, accepted })
}

pub fn one(visit: Visit<'_>, finding: &Finding) -> Result<Markup> {
    let Finding { severity, place, rule, message, fix, consequences, .. } = finding;
    let line = finding.region.map_or(place.line as usize, |region| region.start.line);
    let of_rule = [Some(("rule", rule.as_str())), visit.parameter("path").map(|it| ("path", it))];
    Ok(html! {
        article.item {
            p.head {
                span {
                    span.tag.(severity.as_str()) { (severity) } " "
                    a href=(visit.links.to("findings", &Vec::from_iter(of_rule.into_iter().flatten()))) { (rule) }
                }
                (visit.place_with_module(place))
            }
            p { (prose(message)) }
            @if let Some(source) = Source::at(visit, place)?.filter(|it| it.line_count() > 0) {
                (source.excerpt(line.saturating_sub(1)..=line + 1, place.span.as_slice()))
            }
            @if let Some(fix) = fix {
                p.fix { b { "Fix: " } (prose(&fix.title)) }
                @for it in &fix.edits { (edit(visit, it)?) }
            }
            @if !consequences.is_empty() {
                details.more {
                    summary { "It is the cause of " (consequences.len()) " more" }
                    (rows(consequences, |it| visit.row(visit.path(it), it)))
                }
            }
        }
    })
}

fn edit(visit: Visit<'_>, edit: &Edit) -> Result<Markup> {
    let lines = match edit {
        Edit::Replace { file, span, text } => {
            let old = visit.shop.snapshot.file(file)?.map(|it| it.text()).transpose()?;
            let (old, bytes) = (old.unwrap_or_default(), span.range());
            let head = old.get(..bytes.start).and_then(|it| it.rsplit('\n').next());
            let tail = old.get(bytes.end..).and_then(|it| it.lines().next());
            let line = |middle: &str| {
                let line = [head.unwrap_or_default(), middle, tail.unwrap_or_default()].concat();
                clip(line.trim(), MAX_FIX_CHARS).into_owned()
            };
            before_and_after(&line(span.text(&old)), &line(text))
        }
        Edit::Create { text, .. } if text.trim().is_empty() => return Ok(html! {}),
        Edit::Create { file, text } => {
            html! { p.code.comment { (file) } p.code.come { (clip(text.trim_end(), MAX_FIX_CHARS)) } }
        }
        Edit::Move { file, to } => before_and_after(file, to),
    };
    Ok(html! { div.excerpt { (lines) } })
}

/// A rule's words, in which backticks enclose code.
pub fn prose(text: &str) -> Markup {
    html! {
        @for (position, run) in text.split('`').enumerate() {
            @if position % 2 == 1 { code { (run) } } @else { (run) }
        }
    }
}
