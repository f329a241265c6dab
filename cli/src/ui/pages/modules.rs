//! Every module, theme, language pack and library.

use itertools::Itertools;
use magesnap_analysis::Result;
use magesnap_analysis::owners::Owner;
use magesnap_format::records::component::{Component, ComponentKind};
use maud::html;

use crate::ui::page::Page;
use crate::ui::parts::names::tag;
use crate::ui::visit::Visit;

pub fn view(visit: Visit<'_>) -> Result<Page> {
    let group = |it: &&Component| match (it.kind, Owner::of(it)) {
        (ComponentKind::Module, Owner::Own) => (0, "Own"),
        (ComponentKind::Module, Owner::ThirdParty) => (1, "Third-party"),
        (ComponentKind::Theme, _) => (2, "Themes"),
        (ComponentKind::Module, Owner::Stock) => (3, "Stock"),
        _ => (4, "Language packs and libraries"),
    };
    let all = visit.shop.snapshot.components()?.all.iter().sorted_by_key(group).collect_vec();
    let mut page = Page::new("Modules", html! { p.summary { "Each group is in load order." } });
    for members in all.chunk_by(|a, b| group(a) == group(b)) {
        let body = html! {
            ul.columns {
                @for it in members { li { (visit.module(&it.name)) @if !it.enabled { " " (tag("off")) } } }
            }
        };
        page.add(group(&members[0]).1, body).count(members.len());
    }
    Ok(page)
}
