//! A method: its plugins, its source, who calls it and what it runs.

use itertools::Itertools;
use magesnap_analysis::graph::callers::callers_of;
use magesnap_analysis::graph::entries::Entry;
use magesnap_analysis::graph::{Certainty, methods};
use magesnap_analysis::{MemberName, Result, Symbol, classes};
use magesnap_format::records::di::hook_key;
use magesnap_format::records::place::Place;
use maud::html;

use super::class::modifiers;
use crate::ui::page::{Page, facts, rows};
use crate::ui::parts::choices::areas;
use crate::ui::parts::code::Source;
use crate::ui::parts::names::{joined, tag};
use crate::ui::parts::{chains, flow, references};
use crate::ui::visit::Visit;

const MAX_SOURCE_LINES: usize = 40;
/// The callers of a name that more files call are sought only in those that know the class.
const MAX_FILES: usize = 400;

pub fn view(visit: Visit<'_>, member: &MemberName) -> Result<Page> {
    let (shop, MemberName { class, name }) = (visit.shop, member);
    let (symbol, declared) =
        (Symbol::Method(member.clone()), shop.types.declarations_of(class, name)?);
    let method = shop.types.method(class, name)?;
    let method = method.ok_or_else(|| classes::unknown_method(shop, class, name))?;
    let others = declared.iter().filter(|it| *it.owner.name != **class);
    let targets = methods::plugin_declarations(shop, class)?;
    let wrapped = methods::without_hook(name).map(hook_key);
    let wrapped = targets.iter().map(|it| &it.owner).unique().cartesian_product(&wrapped);
    let lead = html! {
        @if !method.summary.is_empty() { p.summary { (method.summary) } }
        p.meta {
            (visit.place(&method.place()))
            (references::link(visit, &symbol, "References"))
            (modifiers(method.modifiers))
        }
        (facts(&[
            ("Signature", html! { span.name { (classes::signature(&method)) } }),
            ("Declared by", joined(others.map(|it| visit.method(Some(&it.owner.name), &it.name)))),
            ("Plugin for", joined(wrapped.map(|(class, name)| visit.method(Some(class), name)))),
        ]))
        (areas(visit))
    };
    let mut page = Page::about(&symbol, lead);
    (page.above, page.title) = (visit.class(class), format!("{}()", method.name));

    chains::add(visit, &mut page, class, Some(name))?;
    let started = methods::entry_points_at(shop, class, name)?;
    page.list("Started by", &started, |it| visit.entry_point(it));
    if let Some(source) = Source::at(visit, &method.place())? {
        let lines = method.lines.start as usize..=method.lines.end as usize;
        let rest = lines.clone().nth(MAX_SOURCE_LINES);
        let body = html! {
            (source.excerpt(lines.take(MAX_SOURCE_LINES), &[]))
            @if let Some(line) = rest {
                @let place = Place::new(&method.owner.file, line as u32);
                p { "It goes on at " (visit.line(&place)) }
            }
        };
        page.add("Source", body);
    }

    let callers = callers_of(shop, class, name, MAX_FILES)?;
    let sites = callers.sites.iter().sorted_by_key(|it| it.certainty).collect_vec();
    let body = html! {
        (rows(&sites, |it| {
            let doubt = (it.certainty > Certainty::Override).then(|| tag("perhaps"));
            let caller = visit.method(it.class.as_deref(), &it.method);
            visit.row(html! { (caller) " " (doubt.unwrap_or_default()) }, &it.place)
        }))
        @if callers.is_partial {
            p.faint { "The name is common, so only the files that know the class were read." }
        }
    };
    page.add("Called by", body).count(sites.len());
    let area = match visit.area() {
        Some(area) => area,
        None => Entry::method(shop, class, name)?.area,
    };
    let entry = Entry::calling(class, name, area, method.place());
    page.add("Flow", flow::tree(visit, &[entry], area)?).fold();
    Ok(page)
}
