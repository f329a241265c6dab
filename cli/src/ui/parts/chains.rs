//! Plugin chains as nested boxes: each `around` holds what runs inside it.

use std::iter::Peekable;

use itertools::Itertools;
use magesnap_analysis::di::{ChainCall, Chains};
use magesnap_analysis::{MemberName, Result, Symbol};
use magesnap_format::records::di::HookKind;
use magesnap_format::records::file::Area;
use maud::{Markup, html};

use super::choices::by_area;
use super::names::tag;
use crate::ui::page::{Page, rows};
use crate::ui::visit::Visit;

/// Deeper `around` methods follow each other in place of nesting.
const MAX_DEPTH: u32 = 24;

/// Adds the chains of one method or of all, once for each group of areas in which they differ.
pub fn add(visit: Visit<'_>, page: &mut Page, class: &str, method: Option<&str>) -> Result<()> {
    let mut all = Vec::new();
    for &area in Area::ALL.iter().filter(|it| visit.area().is_none_or(|area| area == **it)) {
        let mut chains = Chains::new(visit.shop, class, method, area)?;
        chains.add_ineffective(visit.shop, class, method, area)?;
        all.push((area, chains));
    }
    let calls = || all.iter().flat_map(|(_, chains)| &chains.calls);
    let mut figures = Vec::new();
    for first in calls().unique_by(|call| &call.method) {
        let calls_in = |area| {
            let calls = all.iter().filter(|it| it.0 == area).flat_map(|it| &it.1.calls);
            Ok(calls.filter(|call| call.method == first.method).collect_vec())
        };
        // An area that switches all of the global plugins off gets the bare method.
        let chains = by_area(visit, calls_in)?.into_iter().skip_while(|it| it.1.is_empty());
        figures.extend(chains.map(|(areas, calls)| figure(visit, class, first, &areas, &calls)));
    }
    let idle = all.iter().flat_map(|(_, chains)| &chains.ineffective).unique().collect_vec();
    let body = html! {
        @if figures.is_empty() {
            p.faint { "No plugin runs in " (visit.area().map_or("any area", Area::as_str)) "." }
        }
        div.chains { @for figure in figures { (figure) } }
        @if !idle.is_empty() { h3 { "Not in effect" } (rows(&idle, |it| visit.ineffective(it))) }
    };
    page.add("Plugins", body).count(calls().unique_by(|call| &call.name).count());
    Ok(())
}

fn figure(
    visit: Visit<'_>,
    class: &str,
    ChainCall { method, method_at, .. }: &ChainCall,
    areas: &str,
    calls: &[&ChainCall],
) -> Markup {
    let name = visit.link(&Symbol::Method(MemberName::new(class, method)), html! { (method) "()" });
    let core = html! {
        div.box.main { p { span { (name) } @if let Some(at) = method_at { (visit.place(at)) } } }
    };
    html! {
        figure.chain {
            figcaption { (method) "() " (tag(areas)) }
            (level(visit, &core, &mut calls.iter().copied().peekable(), 0))
        }
    }
}

/// A level runs its `before` methods, then an `around` or the method itself, then its `after` ones.
fn level<'a>(
    visit: Visit<'_>,
    core: &Markup,
    calls: &mut Peekable<impl Iterator<Item = &'a ChainCall>>,
    depth: u32,
) -> Markup {
    let is_last = depth == MAX_DEPTH;
    let is_after = |it: &&ChainCall| it.kind == HookKind::After && it.depth >= depth;
    let is_around = |it: &&ChainCall| it.kind == HookKind::Around && it.depth >= depth;
    let is_before = |it: &&ChainCall| it.kind == HookKind::Before || (is_last && is_around(it));
    html! {
        @while let Some(call) = calls.next_if(is_before) { (hook(visit, call, html! {})) }
        @match calls.next_if(is_around) {
            Some(call) => (hook(visit, call, level(visit, core, calls, depth + 1))),
            None => (core),
        }
        @while let Some(call) = calls.next_if(is_after) { (hook(visit, call, html! {})) }
    }
}

fn hook(visit: Visit<'_>, call: &ChainCall, inner: Markup) -> Markup {
    html! {
        div.box.(call.kind.as_str()) {
            p {
                span {
                    (tag(call.kind.as_str())) " " (visit.class(&call.class)) (visit.owner_tag(&call.place))
                    @if call.never_proceeds { " " span.tag.high { "never proceeds" } }
                }
                span { (visit.place_as(&call.place, &call.name)) " · " (visit.line(&call.code)) }
            }
            (inner)
        }
    }
}
