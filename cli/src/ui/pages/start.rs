//! The start: the release, what in the shop is not stock, and what is wrong with it.

use itertools::Itertools;
use magesnap_analysis::composer_patches::{self, ComposerPatch};
use magesnap_analysis::overview::{ModuleSummary, ThemeSummary};
use magesnap_analysis::owners::Owner;
use magesnap_analysis::patch::Risk;
use magesnap_analysis::words::counted;
use magesnap_analysis::{IdKind, Result, Symbol, contents};
use magesnap_check::Severity;
use magesnap_format::Scope;
use magesnap_format::records::place::Place;
use maud::{Markup, Render, html};

use crate::ui::page::{Page, facts};
use crate::ui::parts::names::{joined, tag};
use crate::ui::parts::{changes, findings};
use crate::ui::visit::Visit;

const FIRST_CHANGES: usize = 6;
const FIRST_FINDINGS: usize = 3;

pub fn view(visit: Visit<'_>) -> Result<Page> {
    let (overview, found) = (changes::overview(visit)?, findings::of_shop(visit)?.findings);
    let modules = |owner| overview.modules.iter().filter(|it| it.owner == owner).count();
    let risky = overview.changes.iter().filter(|it| it.risk == Risk::High).count();
    let errors = found.iter().filter(|it| it.severity == Severity::Error).count();
    let to = |path, parameters: &[_]| visit.links.to(path, parameters);
    let tiles = [
        (modules(Owner::Own), "Own modules", to("modules", &[]) + "#own", false),
        (
            modules(Owner::ThirdParty),
            "Third-party modules",
            to("modules", &[]) + "#third-party",
            false,
        ),
        (overview.stock_modules, "Stock modules", to("modules", &[]) + "#stock", false),
        (overview.changes.len(), "Changes to others' code", to("changes", &[]), false),
        (risky, "Of high risk", to("changes", &[("risk", Risk::High.as_str())]), true),
        (errors, "Errors", to("findings", &[("severity", Severity::Error.as_str())]), true),
    ];
    let lead = html! {
        div.tiles {
            @for (count, label, address, is_bad) in tiles {
                a.bad[is_bad && count > 0] href=(address) { b { (count) } " " (label) }
            }
        }
    };
    let title = overview.release.as_ref().map_or("The shop".into(), |it| format!("Magento {it}"));
    let mut page = Page { kind: "overview".to_owned(), ..Page::new(title, lead) };

    page.list("Modules that are not stock", &overview.modules, |it| module(visit, it)).halve();
    page.list("Themes", &overview.themes, |it| theme(visit, it)).halve();
    let all = |count, first, path, label| {
        html! {
            @if count == 0 { p.faint { "None." } }
            @if count > first { p { a.button href=(to(path, &[])) { (label) } } }
        }
    };
    let body = html! {
        @for it in overview.changes.iter().take(FIRST_CHANGES) { (changes::one(visit, it)) }
        (all(overview.changes.len(), FIRST_CHANGES, "changes", "All changes"))
    };
    page.add("Changes to others' code", body).count(overview.changes.len());
    page.list("Composer patches", &composer_patches::all(visit.shop)?, |it| patch(visit, it));
    let body = html! {
        @for it in found.iter().take(FIRST_FINDINGS) { (findings::one(visit, it)?) }
        (all(found.len(), FIRST_FINDINGS, "findings", "All findings"))
    };
    page.add("Findings", body).count(found.len());
    page.list("Stock modules that are off", &overview.stock_off, |it| visit.module(it)).fold();
    page.list("Files with problems", &problems(visit)?, Markup::clone).fold();
    page.add("Snapshot", snapshot(visit)).fold();
    Ok(page)
}

fn theme(visit: Visit<'_>, it: &ThemeSummary) -> Markup {
    let link = |name: &String| {
        visit.link(&Symbol::Id(IdKind::Component, format!("{}/{name}", it.area)), name)
    };
    html! {
        span {
            (link(&it.name))
            @if !it.ancestors.is_empty() { " on " (joined(it.ancestors.iter().map(link))) }
            " " (tag(html! { @if it.is_default { "default of " } (it.area) }))
        }
        @if it.overrides > 0 { span.faint { (counted(it.overrides, "override")) } }
    }
}

fn module(visit: Visit<'_>, it: &ModuleSummary) -> Markup {
    html! {
        span {
            (visit.module(&it.name)) " " span.faint { (it.version.as_deref().unwrap_or_default()) }
            @if it.owner != Owner::Own { (visit.owner_tag(&it.place)) }
            @if !it.enabled { " " (tag("off")) }
        }
        @if let Some(risk) = it.risk {
            a href=(visit.links.to("changes", &[("module", &it.name)])) {
                (counted(it.changes, "change")) " " (changes::risk(risk))
            }
        }
    }
}

fn patch(visit: Visit<'_>, it: &ComposerPatch) -> Markup {
    let changed = it.changes.iter().map(|it| match &it.method {
        Some(method) => visit.place_as(&it.place, method),
        None => visit.place(&it.place),
    });
    let fact = html! {
        (tag(it.state.as_str())) " " (visit.path(&Place::new(&it.source, 1))) " " (it.description)
        br; (joined(changed))
    };
    visit.row(fact, &it.place)
}

/// The files that were skipped for a fault, or did not parse.
fn problems(visit: Visit<'_>) -> Result<Vec<Markup>> {
    let row = |name: Markup, why: &str| html! { span { (name) " " span.faint { (why) } } };
    let unwalked = contents::skipped_under(visit.shop, "")?.into_iter().filter(|it| !it.by_rule);
    let mut rows = unwalked.map(|it| row(it.path.render(), &it.reason)).collect_vec();
    for file in visit.shop.snapshot.files(Scope::All)? {
        let skipped = file.unread().map(|why| (1, why)).into_iter();
        let all = skipped.chain(file.diagnostics.iter().map(|it| (it.line, &*it.message)));
        rows.extend(all.map(|(line, why)| row(visit.path(&file.place(line)), why)));
    }
    Ok(rows)
}

fn snapshot(visit: Visit<'_>) -> Markup {
    let manifest = visit.shop.snapshot.manifest();
    html! {
        (facts(&[
            ("Id", html! { (manifest.id()) ", format " (manifest.format) }),
            ("Built by", html! { "magesnap " (manifest.tool_version) }),
            ("Files", html! { a href=(visit.links.to("file/", &[])) { "Browse them" } }),
        ]))
        ul.columns {
            @for (name, count) in &manifest.counts { li { b { (count) } " " (name.replace('_', " ")) } }
        }
    }
}
