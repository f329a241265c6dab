//! What the code that is not stock changes in the code of others.

use std::sync::Arc;

use magesnap_analysis::overview::{Customisation, Kind, Overview};
use magesnap_analysis::owners::Makers;
use magesnap_analysis::patch::Risk;
use magesnap_analysis::{IdKind, Result};
use magesnap_format::records::place::Place;
use maud::{Markup, html};

use super::names::area_tag;
use crate::ui::visit::Visit;

pub fn overview(visit: Visit<'_>) -> Result<Arc<Overview>> {
    visit.shop.cached(|| Overview::new(visit.shop, &Makers::default()))
}

pub fn risk(risk: Risk) -> Markup {
    html! { span.tag.(risk.as_str()) { (risk.as_str()) } }
}

pub fn one(visit: Visit<'_>, it: &Customisation) -> Markup {
    let visit = visit.in_area(it.area);
    let name = |name: &str| match it.kind {
        Kind::Alias | Kind::Mixin => visit.id(IdKind::Script, name),
        Kind::Column => visit.id(IdKind::Column, name),
        Kind::Patch if name == it.by => visit.path(&Place::new(name, 1)),
        Kind::Patch => html! { span.name { (name) } },
        Kind::Observer if !name.contains('\\') => visit.id(IdKind::Event, name),
        _ => visit.code(name),
    };
    let fact = html! { (risk(it.risk)) " " b { (it.kind.as_str()) } " " (name(&it.target)) (area_tag(it.area)) };
    html! {
        article.item {
            p.head { (visit.row(fact, &it.place)) }
            p { @if !it.by.is_empty() { (name(&it.by)) " " } (it.reason) }
        }
    }
}
