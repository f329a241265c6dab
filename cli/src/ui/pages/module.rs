//! A module, a theme or a library: what it needs, what it changes and declares, and its files.

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_analysis::modules::{ClassChange, ModuleContent};
use magesnap_analysis::owners::Owner;
use magesnap_analysis::words::counted;
use magesnap_analysis::{Error, IdKind, Result, Symbol, paths, themes};
use magesnap_format::Scope;
use magesnap_format::records::component::{Component, DependencyKind};
use magesnap_format::records::place::Place;
use magesnap_lookup::design::Design;
use maud::{Markup, html};

use crate::ui::page::Page;
use crate::ui::parts::names::{area_tag, owner_word, qualified, tag};
use crate::ui::parts::{changes, files, findings, flow};
use crate::ui::visit::Visit;

const FIRST_FINDINGS: usize = 5;

pub fn view(visit: Visit<'_>, symbol: &Symbol) -> Result<Page> {
    let (shop, name) = (visit.shop, symbol.to_string());
    let module = shop.snapshot.components()?.named(&name);
    let module = module.ok_or_else(|| Error::unknown("module", &name, [""; 0]))?;
    let content = ModuleContent::new(shop, module)?;
    let check = visit.links.to("findings", &[("path", &module.join("."))]);
    let lead = html! {
        p.meta {
            (tag(owner_word(Owner::of(module))))
            @if !module.enabled { span.tag.medium { "off" } }
            @if let Some(package) = &module.package {
                span { (package) " " (module.version.as_deref().unwrap_or_default()) }
            }
            @if let Some(position) = module.position { span { "Load position " (position) } }
            (visit.place(module.switched_at.as_ref().unwrap_or(&module.registered_at)))
            a href=(check) { "Check it" }
            @if changes::overview(visit)?.changes.iter().any(|it| it.module == name) {
                a href=(visit.links.to("changes", &[("module", &name)])) { "Its changes by risk" }
            }
        }
    };
    let mut page = Page { kind: module.kind.to_string(), ..Page::about(symbol, lead) };
    add_theme(visit, &mut page, module)?;
    if !content.dependencies.is_empty() || !content.dependents.is_empty() {
        let (needs, needed_by) =
            (boxes(visit, &content.dependencies), boxes(visit, &content.dependents));
        let picture = html! {
            figure {
                (flow::sides(("Needs", needs), &module.name, ("Needed by", needed_by)))
                figcaption { "A solid box is also in a sequence, which fixes the load order." }
            }
        };
        page.add("Dependencies", picture);
    }
    let change = |it: &ClassChange| {
        let fact = html! {
            (tag(it.kind.as_str())) " " (visit.class(&it.target)) " ← " (visit.short_class(&it.class))
            (area_tag(it.area))
        };
        visit.row(fact, &it.place)
    };
    page.list("Changes in others", &content.footprint.changes, change);
    page.list("Changed by others", &content.footprint.changed_by, change);
    let mut found = findings::of_shop(visit)?.findings;
    found.retain(|it| paths::is_within(&it.place.file, &module.path));
    let body = html! {
        @for it in found.iter().take(FIRST_FINDINGS) { (findings::one(visit, it)?) }
        @if found.len() > FIRST_FINDINGS { p { a.button href=(check) { "All findings" } } }
    };
    page.add("Findings", body).count(found.len());
    page.list("Configuration", &content.declares, |it| {
        let counts = it.names.iter().filter(|(_, names)| !names.is_empty());
        let mut counts = counts.map(|(noun, names)| counted(names.len(), noun));
        let address = visit.line_address(&Place::new(module.join(&format!("etc/{}", it.name)), 1));
        html! { span.cell { a.name href=[address] { (it.name) } } span.faint { (counts.join(", ")) } }
    });
    let folder = module.join("");
    let inside = shop.snapshot.files_under(&folder, Scope::All)?;
    page.add("Files", files::listing(visit, &folder, &inside)).count(inside.len());
    Ok(page)
}

fn boxes(visit: Visit<'_>, by_kind: &BTreeMap<DependencyKind, Vec<String>>) -> Vec<Markup> {
    let of = |kind| by_kind.get(&kind).map_or(&[][..], Vec::as_slice);
    let (sequence, required) = (of(DependencyKind::Sequence), of(DependencyKind::Require));
    let names = sequence.iter().chain(required).sorted().dedup();
    names
        .map(|it| html! { span.box.again[!sequence.contains(it)] { (visit.module(it)) } })
        .collect()
}

/// Its ancestors, and its overrides with how far each has drifted from its original.
fn add_theme(visit: Visit<'_>, page: &mut Page, component: &Component) -> Result<()> {
    let is_it = |it: &Design<'_>| it.theme().is_some_and(|it| it.full_name() == component.name);
    let Some(design) = Design::all(visit.shop.snapshot)?.into_iter().find(is_it) else {
        return Ok(());
    };
    let ancestry = html! {
        div.steps {
            @for (position, it) in design.themes.iter().enumerate() {
                @if position > 0 { span.arrow.remark { "parent" } }
                span.box.main[position == 0] {
                    (visit.link(&Symbol::Id(IdKind::Component, it.full_name()), &it.name))
                }
            }
            span.arrow {}
            span.box.again { "the modules' files" }
        }
        @if let Some(fault) = design.fault() { p.notice { (fault.message) " " (visit.place(&fault.place)) } }
    };
    page.add("Fallback", ancestry);
    page.list("Overrides", &themes::overrides(visit.shop, &design)?, |it| {
        let inner = it.place.file.strip_prefix(&component.join("")).unwrap_or(&it.place.file);
        html! {
            span { a.name href=[visit.line_address(&it.place)] { (qualified(inner)) } }
            span {
                span.remark { "+" (it.added) " −" (it.removed) " lines, " (it.drift) "% from the " }
                (visit.place_as(&it.original, "original")) " "
                progress value=(it.drift) max="100" aria-label="Drift" {}
            }
        }
    });
    Ok(())
}
