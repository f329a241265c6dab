//! An event: who dispatches it above, and who observes it below.

use itertools::Itertools;
use magesnap_analysis::graph::{dispatches, entries};
use magesnap_analysis::{IdKind, Result, Symbol, di, events};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use maud::html;

use crate::ui::page::Page;
use crate::ui::parts::choices::areas;
use crate::ui::parts::names::{area_tag, tag};
use crate::ui::parts::{flow, references};
use crate::ui::visit::Visit;

pub fn view(visit: Visit<'_>, given: &str) -> Result<Page> {
    let (shop, name) = (visit.shop, given.trim().to_lowercase());
    let (event, dispatched) = (events::named(shop, &name)?, shop.snapshot.dispatches_of(&name)?);
    if event.is_none() && dispatched.is_empty() {
        return Err(dispatches::unknown_event(shop, &name)?);
    }
    let observers = event.iter().flat_map(|it| events::observers(it, visit.area())).collect_vec();
    let symbol = Symbol::Id(IdKind::Event, name.clone());
    let mut page = Page::about(&symbol, areas(visit));
    let picture = html! {
        figure.dispatch {
            h3 { "Dispatched by " span.count { (dispatched.len()) } }
            @for it in &dispatched {
                div.box { p {
                    span {
                        (visit.method(it.class.as_deref(), &it.method))
                        @if it.event != name { " " (tag(html! { "perhaps, as " (it.event) })) }
                    }
                    (visit.place(&it.place))
                } }
            }
            @if dispatched.is_empty() { p.faint { "No code was found that dispatches it." } }
            p.through { span.box.main { (name) } }
            h3 { "Observed by " span.count { (observers.len()) } }
            @for it in &observers {
                div.box.observer { p {
                    span {
                        (visit.class(it.class.as_deref().unwrap_or("no class")))
                        (area_tag(it.area)) (visit.owner_tag(&it.place))
                    }
                    (visit.place_as(&it.place, &it.name))
                } }
            }
            @if observers.is_empty() { p.faint { "No observer runs." } }
        }
    };
    page.add("From dispatch to observers", picture);
    let payload = dispatched.iter().filter(|it| it.event == name).flat_map(|it| &it.payload);
    page.list("Data", &payload.unique_by(|it| (&it.key, &it.class)).collect_vec(), |it| {
        html! { span { b.name { (it.key) } @if let Some(class) = &it.class { " " (visit.class(class)) } } }
    });
    let scopes = event.iter().flat_map(|it| &it.scopes);
    let scopes = scopes.filter(|it| di::applies(it.area, visit.area()));
    let idle = scopes.flat_map(|it| &it.ineffective).unique().collect_vec();
    page.list("Not in effect", &idle, |it| visit.ineffective(it));
    if !observers.is_empty() {
        let start = entries::find_of_kind(shop, &name, Subject::Event, None)?;
        page.add("Flow", flow::tree(visit, &start, visit.area().unwrap_or(Area::Global))?).fold();
    }
    references::add(visit, &mut page, &symbol)?.fold();
    Ok(page)
}
